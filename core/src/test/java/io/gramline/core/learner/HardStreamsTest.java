package io.gramline.core.learner;

import static io.gramline.core.learner.Streams.NOISE;
import static io.gramline.core.learner.Streams.generate;
import static io.gramline.core.learner.Streams.sample;
import static io.gramline.core.learner.Streams.waves;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.model.Interval;
import io.gramline.core.model.Prediction;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Policy;
import io.gramline.core.settings.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams that have broken other online learners, under each policy and with everything else tuned. */
@ParameterizedClass
@EnumSource(Policy.class)
class HardStreamsTest {
    @Parameter
    Policy policy;

    private Settings settings() {
        return Streams.small().policy(policy).build();
    }

    /** Every forecast and interval on the way is checked for sanity; returns the error over the last rows. */
    private double lateError(Settings settings, List<Sample> samples, int rows) {
        List<Prediction> forecasts = Streams.forecasts(settings, samples);
        forecasts.stream().skip(1).forEach(HardStreamsTest::assertSane);
        return Streams.scores(forecasts, samples, samples.size() - rows, samples.size())
                .rmse()
                .orElseThrow();
    }

    private double lateError(List<Sample> samples) {
        return lateError(settings(), samples, 500);
    }

    private static void assertSane(Prediction prediction) {
        Interval interval = prediction.intervals().get(0);
        assertThat(interval.standardDeviation()).isFinite().isNotNegative();
        assertThat(interval.lower()).isFinite();
        assertThat(interval.upper()).isFinite();
        assertThat(prediction.value()).isBetween(interval.lower(), interval.upper());
    }

    /** What the policy reaches on the plain stream, with some room for chance. */
    private double usualError() {
        return 1.3 * lateError(waves(2000));
    }

    private double predictAfter(List<Sample> samples, double... x) {
        lateError(settings(), samples, Math.min(samples.size() - 1, 1));
        return predictAfter(Streams.learn(settings(), samples), x);
    }

    private static double predictAfter(Learner learner, double... x) {
        Prediction prediction =
                learner.model().predict(Row.vector(x), learner.uncertainty().orElseThrow(), 0.9);
        assertSane(prediction);
        return prediction.value();
    }

    @Test
    void thePlainStream() {
        assertThat(lateError(waves(2000))).isLessThan(policy == Policy.ABSORB ? 1.1 * NOISE : 2 * NOISE);
    }

    @Test
    void onePointRepeated() {
        assertThat(predictAfter(generate(1000, (i, random) -> sample(new double[] {1, 2}, 5)), 1, 2))
                .isCloseTo(5, within(1e-9));
    }

    @Test
    void onePointWithConflictingLabels() {
        List<Sample> samples = generate(1000, (i, random) -> sample(new double[] {1, 2}, random.nextBoolean() ? 4 : 6));
        assertThat(predictAfter(samples, 1, 2)).isCloseTo(5, within(0.3));
    }

    @Test
    void pointsAHairApart() {
        List<Sample> samples = generate(1500, (i, random) -> {
            int cluster = random.nextInt(3);
            return sample(
                    new double[] {cluster + 1e-13 * random.nextGaussian(), 1 + Math.ulp(1.0) * random.nextInt(2)},
                    cluster + NOISE * random.nextGaussian());
        });
        assertThat(lateError(samples)).isLessThan(policy == Policy.PRUNE ? 2.5 * NOISE : 1.2 * NOISE);
    }

    @Test
    void aConstantLabel() {
        assertThat(predictAfter(waves(1000, (i, x, y) -> sample(x, -7)), 0.5, 9))
                .isCloseTo(-7, within(1e-9));
    }

    @Test
    void aConstantLabelThatLaterMoves() {
        assertThat(lateError(waves(2500, (i, x, y) -> sample(x, i < 1100 ? 0 : 1e6 * y))))
                .isLessThan(1.2e6 * usualError());
    }

    @Test
    void aSingleSample() {
        assertThat(predictAfter(Streams.learn(settings(), List.of(sample(new double[] {3, 4}, 42))), -1, 8))
                .isEqualTo(42);
    }

    @Test
    void labelsNear1e9ThatVaryBy1() {
        assertThat(lateError(waves(2000, (i, x, y) -> sample(x, 1e9 + y)))).isLessThan(usualError());
    }

    @Test
    void aFeatureThatIsConstantAndLaterMoves() {
        List<Sample> samples = waves(
                2500,
                (i, x, y) -> i < 1100
                        ? sample(new double[] {x[0], 3}, y - 0.5 * x[1])
                        : sample(new double[] {x[0], 3 + x[1]}, y));
        assertThat(lateError(samples)).isLessThan(usualError());
    }

    @Test
    void aFeatureInTinyUnits() {
        assertThat(lateError(waves(2000, (i, x, y) -> sample(new double[] {1e-12 * x[0], x[1]}, y))))
                .isLessThan(usualError());
    }

    @Test
    void aFeatureThatIsAlwaysMissing() {
        assertThat(lateError(waves(2000, (i, x, y) -> sample(new double[] {x[0], Double.NaN, x[1]}, y))))
                .isLessThan(usualError());
    }

    @Test
    void aMillisecondTimestamp() {
        assertThat(lateError(waves(4000, (i, x, y) -> sample(new double[] {1.7e12 + 1000.0 * i, x[0], x[1]}, y))))
                .isLessThan(usualError());
    }

    @Test
    void anIdInEveryRow() {
        List<Sample> samples = waves(
                2000, (i, x, y) -> new Sample(Row.of(Map.of("id", "row-" + i, "a", x[0], "b", x[1])), Label.of(y)));
        assertThat(lateError(samples)).isLessThan(usualError());
        assertThat(Streams.learn(settings(), samples)
                        .model()
                        .report()
                        .features()
                        .get(2)
                        .categories())
                .isEmpty();
    }

    @Test
    void aLongRunOfZerosUnderForgetting() {
        Settings forgetting =
                policy == Policy.ABSORB ? Streams.small().halfLife(500.0).build() : settings();
        List<Sample> samples =
                waves(22_000, (i, x, y) -> i >= 500 && i < 20_000 ? sample(new double[2], 0) : sample(x, y));
        assertThat(lateError(forgetting, samples, 500))
                .isLessThan(Math.max(usualError(), 1.3 * lateError(forgetting, waves(2000), 500)));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 1020, 1500})
    void oneValueOf1e300(int row) {
        assertRecovers(row, (i, x, y) -> sample(i == row ? new double[] {1e300, x[1]} : x, y));
    }

    @ParameterizedTest
    @CsvSource({"0, 1e300", "3, -1e4", "1020, 1e300", "1500, 1e4", "1500, -1.7e308"})
    void oneWildLabel(int row, double label) {
        assertRecovers(row, (i, x, y) -> sample(x, i == row ? label : y));
    }

    private void assertRecovers(int row, Streams.Change change) {
        assertThat(lateError(waves(row + 1000, change))).isLessThan(1.3 * lateError(waves(row + 1000)));
    }

    @Test
    void shiftingOrRescalingAColumnLeavesTheErrorAsItWas() {
        double moved = lateError(waves(
                1500, (i, x, y) -> sample(new double[] {1000 * x[0] - 5e4, x[1] / 7 + 3}, 20 * y + 100)));
        assertThat(moved / 20 / lateError(waves(1500))).isCloseTo(1, within(0.01));
    }
}
