package io.gramline.core.learner;

import static io.gramline.core.learner.Streams.gaussians;
import static io.gramline.core.learner.Streams.generate;
import static io.gramline.core.learner.Streams.sample;
import static io.gramline.core.learner.Streams.wave;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.kernel.Kernel;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.model.Model;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Uncertainty;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Policy;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import io.gramline.core.solver.BatchSolve;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** With every setting given and no scaling, a model is the batch solve. The labels' spread is about 1. */
class DefinitionTest {
    private static final double LAMBDA = 1e-3, TOLERANCE = 1e-6;

    private static Kernel kernel(KernelType type, int width, boolean bias) {
        return new Kernel(type, Math.sqrt(width), 3, type == KernelType.SIGMOID ? -1 : 1, 0.1 / width, bias, 0);
    }

    private static Settings settings(Kernel kernel, Policy policy, int budget) {
        return Settings.builder()
                .kernel(kernel.type())
                .sigma(kernel.sigma())
                .degree(kernel.degree())
                .coef0(kernel.coef0())
                .slope(kernel.slope())
                .bias(kernel.bias())
                .lambda(LAMBDA)
                .halfLife(Settings.NO_FORGETTING)
                .scaling(Scaling.NONE)
                .policy(policy)
                .budget(budget)
                .build();
    }

    private static List<Sample> stream(int count, int width) {
        return generate(count, (i, random) -> {
            double[] x = gaussians(random, width);
            return sample(x, wave(x) + 0.3 * random.nextGaussian());
        });
    }

    private static double[] numbers(Row row) {
        return IntStream.range(0, row.size()).mapToDouble(row::number).toArray();
    }

    private static BatchSolve batch(Kernel kernel, List<Sample> samples) {
        return new BatchSolve(
                kernel,
                LAMBDA,
                samples.stream().map(sample -> numbers(sample.row())).toList(),
                samples.stream()
                        .mapToDouble(sample -> sample.label().numbers()[0])
                        .toArray());
    }

    private static void assertEqualsBatch(Model model, Kernel kernel, List<Sample> samples) {
        BatchSolve batch = batch(kernel, samples);
        Random random = new Random(1);
        for (int i = 0; i < 30; i++) {
            double[] query = gaussians(random, samples.get(0).row().size());
            assertThat(model.predict(Row.vector(query)).value()).isCloseTo(batch.at(query), within(TOLERANCE));
        }
    }

    private static List<Sample> support(Model model) {
        return model.predictor().fit().basis().sources().stream()
                .map(source -> new Sample(source.row(), Label.of(source.label())))
                .toList();
    }

    @Property(tries = 80, seed = "1")
    void belowTheBudgetEveryPolicyIsTheBatchSolve(
            @ForAll KernelType type,
            @ForAll Policy policy,
            @ForAll boolean bias,
            @ForAll @IntRange(min = 2, max = 12) int width,
            @ForAll @IntRange(min = 1, max = 150) int count) {
        Kernel kernel = kernel(type, width, bias);
        List<Sample> samples = stream(count, width);
        Policy allowed = type == KernelType.SIGMOID && policy == Policy.ABSORB ? Policy.WINDOW : policy;
        assertEqualsBatch(Streams.learn(settings(kernel, allowed, 150), samples).model(), kernel, samples);
    }

    static Stream<Arguments> kernelsAndWidths() {
        return Arrays.stream(KernelType.values())
                .flatMap(type -> Stream.of(Arguments.of(type, 2), Arguments.of(type, 8)));
    }

    @ParameterizedTest
    @MethodSource("kernelsAndWidths")
    void aWindowIsTheBatchSolveOnTheLastSamplesAfter100000Updates(KernelType type, int width) {
        Kernel kernel = kernel(type, width, true);
        List<Sample> samples = stream(100_003, width);
        assertEqualsBatch(
                Streams.learn(settings(kernel, Policy.WINDOW, 64), samples).model(),
                kernel,
                samples.subList(100_003 - 64, 100_003));
    }

    @ParameterizedTest
    @MethodSource("kernelsAndWidths")
    void pruningIsTheBatchSolveOnThePointsKeptAfter100000Updates(KernelType type, int width) {
        Kernel kernel = kernel(type, width, true);
        Model model = Streams.learn(settings(kernel, Policy.PRUNE, 64), stream(100_003, width))
                .model();
        assertThat(support(model)).hasSize(64);
        assertEqualsBatch(model, kernel, support(model));
    }

    @ParameterizedTest
    @MethodSource("kernelsAndWidths")
    void eachForecastOfALargeWindowIsTheBatchSolveOnTheRowsBeforeIt(KernelType type, int width) {
        Kernel kernel = kernel(type, width, true);
        List<Sample> samples = stream(3000, width);
        List<Prediction> forecasts = Streams.forecasts(settings(kernel, Policy.WINDOW, 256), samples);
        for (int row : new int[] {1, 100, 255, 256, 257, 287, 1000, 2975, 2999}) {
            double expected = batch(kernel, samples.subList(Math.max(0, row - 256), row))
                    .at(numbers(samples.get(row).row()));
            assertThat(forecasts.get(row).value()).as("row %d", row).isCloseTo(expected, within(TOLERANCE));
        }
    }

    @Test
    void absorbForecastsExactlyUpToAFullBudget() {
        Kernel kernel = kernel(KernelType.RBF, 3, true);
        List<Sample> samples = stream(200, 3);
        List<Prediction> forecasts = Streams.forecasts(settings(kernel, Policy.ABSORB, 150), samples);
        for (int row = 140; row <= 150; row++) {
            assertThat(forecasts.get(row).value())
                    .isCloseTo(
                            batch(kernel, samples.subList(0, row))
                                    .at(numbers(samples.get(row).row())),
                            within(TOLERANCE));
        }
    }

    @Test
    void pruningDropsThePointWithTheLeastLeaveOneOutError() {
        Kernel kernel = kernel(KernelType.MATERN, 3, true);
        List<Sample> samples = stream(300, 3), kept = new ArrayList<>();
        for (Sample sample : samples) {
            kept.add(sample);
            if (kept.size() > 40) {
                kept.remove(batch(kernel, kept).leastMissed());
            }
        }
        assertEqualsBatch(
                Streams.learn(settings(kernel, Policy.PRUNE, 40), samples).model(), kernel, kept);
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void theStandardDeviationFollowsThePredictiveVariance(Policy policy) {
        Kernel kernel = kernel(KernelType.RBF, 3, true);
        List<Sample> samples = stream(45, 3);
        Uncertainty uncertainty = Streams.learn(settings(kernel, policy, 64), samples)
                .uncertainty()
                .orElseThrow();
        double[] query = {0.3, -2, 1};
        double[] relative = new double[1];
        uncertainty.variances(1, new Row[] {Row.vector(query)}, relative);
        assertThat(relative[0] * uncertainty.typicalVariance())
                .isCloseTo(LAMBDA + batch(kernel, samples).unexplained(query), within(1e-7));
    }

    @Test
    void aLambdaTooSmallForRepeatedPointsStillGivesFinitePredictions() {
        Settings settings = settings(kernel(KernelType.RBF, 2, true), Policy.WINDOW, 32).toBuilder()
                .lambda(1e-30)
                .build();
        Model model = Streams.learn(settings, generate(200, (i, random) -> sample(new double[] {i % 2, 0}, i % 2)))
                .model();
        assertThat(model.predict(Row.vector(1, 0)).value()).isCloseTo(1, within(1e-2));
    }

    @Test
    void aQuadraticKernelSeparatesTheInsideOfAnEllipse() {
        Predicate<double[]> inside = x -> Math.pow(x[0] / 1.5, 2) + Math.pow((x[1] + x[0] / 2) / 0.8, 2) < 1;
        List<Sample> samples = generate(2000, (i, random) -> {
            double[] x = random.doubles(2, -2, 2).toArray();
            return new Sample(Row.vector(x), Label.of(inside.test(x) ? "in" : "out"));
        });
        List<Prediction> forecasts = Streams.forecasts(
                Streams.small().kernel(KernelType.POLYNOMIAL).degree(2).build(), samples);
        assertThat(Streams.scores(forecasts, samples, 1000, 2000).errorRate().orElseThrow())
                .isLessThan(0.035);
    }
}
