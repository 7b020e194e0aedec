package io.gramline.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.util.Values;
import io.gramline.core.codec.SampleCodec;
import io.gramline.core.codec.SettingsCodec;
import io.gramline.core.learner.Learner;
import io.gramline.core.model.Model;
import io.gramline.v1.Kernel;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.Row;
import io.gramline.v1.Sample;
import io.gramline.v1.Scaling;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A small non-linear stream, and what a learner in this process makes of it. */
public final class Samples {
    /** Nothing is left to tune, so tests are quick. */
    public static final ModelSettings FIXED = ModelSettings.newBuilder()
            .setKernel(Kernel.KERNEL_RBF)
            .setSigma(1)
            .setLambda(0.01)
            .setHalfLife(0)
            .setScaling(Scaling.SCALING_NONE)
            .setBudget(64)
            .build();

    static final List<Row> PROBES = List.of(row(0.3, -0.4), row(-1, 0.5), row(1.2, 1));

    private Samples() {}

    public static List<Sample> stream(String model, String key, int count, long seed) {
        Random random = new Random(seed);
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    double a = random.nextGaussian();
                    double b = random.nextGaussian();
                    return Sample.newBuilder()
                            .setModel(model)
                            .setKey(key)
                            .putFeatures("a", Values.of(a))
                            .putFeatures("b", Values.of(b))
                            .setLabel(Values.of(Math.sin(a) + a * b / 2 + 0.05 * random.nextGaussian()))
                            .build();
                })
                .toList();
    }

    static Row row(double a, double b) {
        return Row.newBuilder().addVector(a).addVector(b).build();
    }

    static PredictRequest.Builder probes(String model, String key) {
        return PredictRequest.newBuilder().setModel(model).setKey(key).addAllRows(PROBES);
    }

    static Model learnt(ModelSettings settings, List<Sample> samples) {
        try (Learner learner = new Learner(SettingsCodec.toSettings(settings))) {
            samples.forEach(sample -> learner.learn(SampleCodec.toSample(sample)));
            return learner.model();
        }
    }

    static void assertPredicts(PredictResponse response, Model expected) {
        for (int i = 0; i < PROBES.size(); i++) {
            assertThat(response.getPredictions(i).getValue())
                    .isCloseTo(
                            expected.predict(SampleCodec.toRow(PROBES.get(i))).value(), within(1e-7));
        }
    }
}
