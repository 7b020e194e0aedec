package io.gramline.bench.workload;

import com.google.protobuf.util.Values;
import io.gramline.core.codec.SampleCodec;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Policy;
import io.gramline.core.settings.Settings;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Standard normal features with noisy, non-linear labels, and the settings that learn them. */
public record Workload(KernelType kernel, Policy policy, int budget, int features, Form form) {
    public static final Workload STANDARD = new Workload(KernelType.RBF, Policy.ABSORB, 512, 16, Form.VECTOR);
    public static final String MODEL = "bench";
    public static final double LAMBDA = 0.01;

    /** How samples and settings are given. */
    public enum Form {
        VECTOR,
        NAMED,
        /** Named, and every fourth feature is one of five words. */
        TEXT,
        /** A vector with one of three classes. */
        CLASSES,
        /** A vector, with no setting but the budget. */
        TUNED
    }

    /** The inverse of {@link #spelt}. */
    public static Workload of(String spelt) {
        List<String> parts = List.of(spelt.split(",", -1));
        return new Workload(
                KernelType.valueOf(parts.get(0)),
                Policy.valueOf(parts.get(1)),
                Integer.parseInt(parts.get(2)),
                Integer.parseInt(parts.get(3)),
                Form.valueOf(parts.get(4)));
    }

    /** One word, for another process. */
    public String spelt() {
        return kernel + "," + policy + "," + budget + "," + features + "," + form;
    }

    public Workload with(KernelType other) {
        return new Workload(other, other.isPositiveSemiDefinite() ? policy : Policy.WINDOW, budget, features, form);
    }

    public Workload with(Policy other) {
        return new Workload(kernel, other, budget, features, form);
    }

    public Workload with(Form other) {
        return new Workload(kernel, policy, budget, features, other);
    }

    public Workload withBudget(int other) {
        return new Workload(kernel, policy, other, features, form);
    }

    public Workload withFeatures(int other) {
        return new Workload(kernel, policy, budget, other, form);
    }

    public double sigma() {
        return kernel == KernelType.LAPLACIAN ? features : Math.sqrt(features);
    }

    public Settings settings() {
        Settings.Builder settings = Settings.builder().budget(budget);
        if (form == Form.TUNED) {
            return settings.build();
        }
        settings.kernel(kernel).policy(policy).lambda(LAMBDA).halfLife(Settings.NO_FORGETTING);
        Settings.Builder complete = switch (kernel) {
            case POLYNOMIAL -> settings.degree(3).coef0((double) features);
            case SIGMOID -> settings.slope(0.1 / features).coef0(-1.0);
            case LINEAR -> settings;
            case RBF, LAPLACIAN, MATERN -> settings.sigma(sigma());
        };
        return complete.build();
    }

    public List<Sample> samples(int count) {
        return messages().limit(count).map(SampleCodec::toSample).toList();
    }

    /** Endless, and the same each time. */
    public Stream<io.gramline.v1.Sample> messages() {
        Random random = new Random(1);
        return Stream.generate(() -> message(random));
    }

    private io.gramline.v1.Sample message(Random random) {
        double[] x = DoubleStream.generate(random::nextGaussian).limit(features).toArray();
        double label = Math.sin(x[0]) + x[1] * x[2 % features] / 2 + 0.1 * random.nextGaussian();
        io.gramline.v1.Sample.Builder message =
                io.gramline.v1.Sample.newBuilder().setModel(MODEL);
        for (int i = 0; i < features; i++) {
            if (form == Form.TEXT && i % 4 == 3) {
                message.putFeatures("x" + i, Values.of("level " + Math.round(2 * Math.tanh(x[i]))));
            } else if (form == Form.TEXT || form == Form.NAMED) {
                message.putFeatures("x" + i, Values.of(x[i]));
            } else {
                message.addVector(x[i]);
            }
        }
        return message.setLabel(
                        form == Form.CLASSES
                                ? Values.of(label < -0.4 ? "low" : label < 0.4 ? "middle" : "high")
                                : Values.of(label))
                .build();
    }
}
