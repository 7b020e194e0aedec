package io.gramline.core.learner;

import static io.gramline.core.learner.Streams.NOISE;
import static io.gramline.core.learner.Streams.gaussians;
import static io.gramline.core.learner.Streams.generate;
import static io.gramline.core.learner.Streams.rmse;
import static io.gramline.core.learner.Streams.sample;
import static io.gramline.core.learner.Streams.small;
import static io.gramline.core.learner.Streams.wave;
import static io.gramline.core.learner.Streams.waves;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.codec.LearnerCodec;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.model.Model;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Predictor;
import io.gramline.core.model.Progress;
import io.gramline.core.model.Report;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Policy;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import io.gramline.core.settings.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TuningTest {
    @Test
    void aModelIsUsefulFromItsFirstTenSamples() {
        List<Sample> samples =
                waves(300, (i, x, y) -> sample(new double[] {1000 * x[0], x[1]}, 50 + 3 * x[0] - 2 * x[1] + y / 2));
        Model model = Streams.learn(Settings.DEFAULTS, samples.subList(0, 10)).model();
        List<Prediction> predictions =
                model.predict(samples.stream().map(Sample::row).toList());
        assertThat(Streams.scores(predictions, samples, 10, 300).r2().orElseThrow())
                .isGreaterThan(0.7);
    }

    @Test
    void irrelevantFeaturesAreFoundOut() {
        List<Sample> samples = generate(2000, (i, random) -> {
            double[] x = gaussians(random, 12);
            return sample(x, wave(x) + NOISE * random.nextGaussian());
        });
        Report report = Streams.learn(small().build(), samples).model().report();
        assertThat(report.progress().scoreboard().recent().model().rmse().orElseThrow())
                .isLessThan(1.15 * NOISE);
        assertThat(report.features().get(0).relevance()
                        + report.features().get(1).relevance())
                .isGreaterThan(0.99);
        assertThat(report.historyFeatures()).isEmpty();
        assertThat(report.progress().drifts()).isZero();
    }

    @Test
    void aSettingThatIsGivenIsUsedAsGiven() {
        Settings given = small().kernel(KernelType.LAPLACIAN)
                .sigma(3.5)
                .lambda(0.2)
                .halfLife(300.0)
                .build();
        Settings inForce = Streams.learn(given, waves(600)).model().report().inForce();
        assertThat(inForce)
                .isEqualTo(given.toBuilder()
                        .task(Task.REGRESSION)
                        .features(List.of("x1", "x2"))
                        .build());
    }

    @ParameterizedTest
    @EnumSource(KernelType.class)
    void theRestIsTunedForEveryKernel(KernelType type) {
        List<Sample> plane = waves(600, (i, x, y) -> sample(x, y - wave(x) + x[0] - x[1]));
        assertThat(rmse(small().kernel(type).build(), plane, 300)).isLessThan(1.6 * NOISE);
    }

    @Test
    void aPlaneIsLearntExactlyAndCarriedOn() {
        Model model = Streams.learn(small().build(), waves(300, (i, x, y) -> sample(x, 2 * x[0] - x[1] + 1)))
                .model();
        assertThat(model.predict(Row.vector(2000, 5)).value()).isCloseTo(3996, within(0.1));
    }

    @Test
    void aSuddenChangeIsReportedAndRecoveredFrom() {
        List<Sample> samples = waves(3500, (i, x, y) -> sample(x, i < 3000 ? y : 5 - y));
        assertThat(rmse(small().build(), samples, 3200)).isLessThan(1.4 * NOISE);
        Progress progress = Streams.learn(small().build(), samples).model().progress();
        assertThat(progress.drifts()).isPositive();
        assertThat(progress.lastDriftAt()).isBetween(3000L, 3200L);
    }

    @Test
    void forgettingFadesTowardsTheRecentLevel() {
        Settings settings = small().kernel(KernelType.RBF)
                .sigma(0.5)
                .lambda(0.01)
                .halfLife(20.0)
                .scaling(Scaling.NONE)
                .build();
        Model model = Streams.learn(settings, waves(2000, (i, x, y) -> sample(x, 1000 + y)))
                .model();
        assertThat(model.predict(Row.vector(40, 40)).value()).isCloseTo(1000, within(1.0));
    }

    @Test
    void roundsGrowRareOnASteadyStream() {
        assertThat(Streams.learn(small().build(), waves(100_000)).tuningRounds())
                .isLessThanOrEqualTo(20);
    }

    @Test
    void recentSamplesCorrectTheNextRowButNotRowsFurtherOn() {
        List<Sample> samples = Streams.hourly(2400);
        assertThat(rmse(small().build(), samples, 1000))
                .isLessThan(0.8 * rmse(small().halfLife(200.0).build(), samples, 1000));

        Model model = Streams.learn(small().build(), samples).model();
        assertThat(model.report().historyFeatures()).isNotEmpty();
        Predictor predictor = model.predictor();
        Model uncorrected =
                new Model(model.layout(), new Predictor(predictor.fit(), null, predictor.readout()), model.progress());
        IntToDoubleFunction correction = hour -> {
            Row row = Row.of(Map.of("hour", hour, "x", 0.5));
            return Math.abs(
                    model.predict(row).value() - uncorrected.predict(row).value());
        };
        assertThat(correction.applyAsDouble(12)).isLessThan(0.05 * correction.applyAsDouble(0));
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 30})
    void aLabelThatComparesAFeatureWithItsTrailingMeanIsLearnt(int window) {
        List<Double> prices = new ArrayList<>(Collections.nCopies(window, 0.0));
        List<Sample> samples = generate(3000, (i, random) -> {
            double price = 0.9 * prices.get(prices.size() - 1) + random.nextGaussian();
            double mean = prices.subList(i, i + window).stream()
                    .mapToDouble(Double::doubleValue)
                    .average()
                    .orElseThrow();
            prices.add(price);
            return new Sample(Row.vector(price), Label.of(price > mean ? "up" : "down"));
        });
        assertThat(Streams.scores(
                                Streams.forecasts(Settings.builder().budget(128).build(), samples), samples, 1500, 3000)
                        .errorRate()
                        .orElseThrow())
                .isLessThan(0.04);
    }

    @Test
    void changedSettingsRebuildTheModelFromRecentSamples() {
        ArrayDeque<Runnable> queued = new ArrayDeque<>();
        Learner learner =
                LearnerCodec.read(LearnerCodec.write(Streams.learn(small().build(), waves(400))), queued::add);
        learner.withSettings(small().kernel(KernelType.LAPLACIAN)
                .policy(Policy.WINDOW)
                .budget(100)
                .build());
        assertThat(learner.isReady()).isFalse();

        Report report = LearnerCodec.read(LearnerCodec.write(learner), Runnable::run)
                .model()
                .report();
        assertThat(report.inForce().kernel()).isEqualTo(KernelType.LAPLACIAN);
        assertThat(report.supportPoints()).isEqualTo(100);
        assertThat(report.samplesLearned()).isEqualTo(400);
        assertThatThrownBy(() ->
                        learner.withSettings(small().task(Task.CLASSIFICATION).build()))
                .hasMessageContaining("cannot change");
    }
}
