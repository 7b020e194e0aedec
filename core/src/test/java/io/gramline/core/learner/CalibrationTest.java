package io.gramline.core.learner;

import static io.gramline.core.learner.Streams.generate;
import static io.gramline.core.learner.Streams.sample;
import static io.gramline.core.learner.Streams.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.kernel.KernelType;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Scoreboard;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CalibrationTest {
    /** Noise with heavy tails, four times as wide where the label is high. */
    private static final List<Sample> UNEVEN = generate(9000, (i, random) -> {
        double x = random.nextDouble(), noise = random.nextGaussian() * (random.nextInt(10) == 0 ? 3 : 1);
        return sample(new double[] {x}, 10 * x + (0.1 + 0.3 * x) * noise);
    });

    @ParameterizedTest
    @ValueSource(doubles = {0.5, 0.7, 0.9, 0.98})
    void anIntervalHoldsItsShareOfLabels(double level) {
        Learner learner = Streams.learn(small().build(), UNEVEN.subList(0, 2000));
        List<Prediction> predictions = new ArrayList<>();
        for (int from = 2000; from < UNEVEN.size(); from += 100) {
            List<Sample> next = UNEVEN.subList(from, from + 100);
            predictions.addAll(learner.model()
                    .predict(
                            next.stream().map(Sample::row).toList(),
                            learner.uncertainty().orElseThrow(),
                            level));
            next.forEach(learner::learn);
        }
        assertThat(Streams.scores(predictions, UNEVEN.subList(2000, 9000), 0, 7000)
                        .coverage()
                        .orElseThrow())
                .isCloseTo(level, within(0.025));
    }

    @Test
    void anIntervalIsWiderWhereErrorsAreLargerAndFarFromTheSamples() {
        Learner learner = Streams.learn(small().kernel(KernelType.MATERN).build(), UNEVEN);
        DoubleUnaryOperator deviation = x -> learner.model()
                .predict(Row.vector(x), learner.uncertainty().orElseThrow(), 0.9)
                .intervals()
                .get(0)
                .standardDeviation();
        assertThat(deviation.applyAsDouble(0.95)).isGreaterThan(1.8 * deviation.applyAsDouble(0.05));
        assertThat(deviation.applyAsDouble(30)).isGreaterThan(5 * deviation.applyAsDouble(0.95));
    }

    @Test
    void probabilitiesMatchHowOftenAClassifierIsRight() {
        List<Sample> samples = Streams.colours(8000);
        List<Prediction> forecasts = Streams.forecasts(small().build(), samples);
        assertThat(Arrays.stream(forecasts.get(7999).values()).sum()).isCloseTo(1, within(1e-12));
        for (double[] band : new double[][] {{0.3, 0.7}, {0.7, 0.9}, {0.9, 1.01}}) {
            int[] rows = IntStream.range(1000, 8000)
                    .filter(i -> forecasts.get(i).value() >= band[0]
                            && forecasts.get(i).value() < band[1])
                    .toArray();
            double claimed = Arrays.stream(rows)
                    .mapToDouble(i -> forecasts.get(i).value())
                    .average()
                    .orElseThrow();
            double right = Arrays.stream(rows)
                            .filter(i -> samples.get(i)
                                    .label()
                                    .className()
                                    .equals(forecasts.get(i).label()))
                            .count()
                    / (double) rows.length;
            assertThat(right).isCloseTo(claimed, within(0.05));
        }
    }

    @Test
    void predictionsOfSkewedLabelsAreNotBiasedLow() {
        List<Sample> samples = generate(6000, (i, random) -> {
            double x = random.nextGaussian();
            return sample(new double[] {x}, Math.exp(0.6 * x + 0.5 * random.nextGaussian()));
        });
        double predicted = Streams.forecasts(small().build(), samples).stream()
                .skip(1000)
                .mapToDouble(Prediction::value)
                .sum();
        assertThat(predicted
                        / samples.stream()
                                .skip(1000)
                                .mapToDouble(sample -> sample.label().numbers()[0])
                                .sum())
                .isCloseTo(1, within(0.03));
    }

    @Test
    void theReportScoresTheModelAndTheBetterNaiveRule() {
        List<Sample> samples = Streams.waves(1003);
        Scoreboard.Accuracy overall = Streams.learn(small().build(), samples)
                .model()
                .progress()
                .scoreboard()
                .overall();
        List<Prediction> forecasts = Streams.forecasts(small().build(), samples);
        double[] labels = samples.stream()
                .mapToDouble(sample -> sample.label().numbers()[0])
                .toArray();
        double[] errors = IntStream.range(1, 1003)
                .mapToDouble(i -> labels[i] - forecasts.get(i).value())
                .toArray();
        double mean = Arrays.stream(labels, 1, 1003).average().orElseThrow(),
                squares = Arrays.stream(errors).map(error -> error * error).sum();

        assertThat(overall.samples()).isEqualTo(1002);
        assertThat(overall.model().rmse()).hasValueCloseTo(Math.sqrt(squares / 1002), within(1e-9));
        assertThat(overall.model().mae())
                .hasValueCloseTo(Arrays.stream(errors).map(Math::abs).average().orElseThrow(), within(1e-9));
        assertThat(overall.model().r2())
                .hasValueCloseTo(
                        1
                                - squares
                                        / Arrays.stream(labels, 1, 1003)
                                                .map(y -> (y - mean) * (y - mean))
                                                .sum(),
                        within(1e-9));
        assertThat(overall.baseline().r2()).hasValueCloseTo(0.0, within(0.02));
    }
}
