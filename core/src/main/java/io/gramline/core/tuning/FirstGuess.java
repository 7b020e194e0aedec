package io.gramline.core.tuning;

import io.gramline.core.feature.Encoder;
import io.gramline.core.feature.Metric;
import io.gramline.core.feature.Spread;
import io.gramline.core.feature.Warp;
import io.gramline.core.kernel.Kernel;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.settings.Settings;
import io.gramline.core.solver.SolverSettings;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Recipes that take no search. */
final class FirstGuess {
    private static final double LAMBDA = 0.03;

    private FirstGuess() {}

    /** The settings that were given, a bandwidth from the spread of the rows, and middling values for the rest. */
    static Recipe of(Problem problem, Settings settings) {
        Encoder encoder = Encoder.fit(problem.samples(), settings.scaling());
        Matrix rows = encoder.encode(problem.samples(), new Matrix());
        double variance = 0, meanSquare = 0;
        for (int column = 0; column < rows.columns(); column++) {
            int j = column;
            Spread spread = Spread.of(rows.rows(), i -> rows.get(i, j));
            variance += spread.scale() * spread.scale();
            meanSquare += spread.scale() * spread.scale() + spread.center() * spread.center();
        }
        KernelType type = Objects.requireNonNullElse(settings.impliedKernel(), KernelType.MATERN);
        // A sigmoid kernel predicts well only while it is nearly linear.
        Kernel kernel = new Kernel(
                type,
                Objects.requireNonNullElse(settings.sigma(), variance > 1e-100 ? 2 * Math.sqrt(variance) : 1),
                Objects.requireNonNullElse(settings.degree(), 2),
                Objects.requireNonNullElse(settings.coef0(), type == KernelType.SIGMOID ? -1.0 : 1.0),
                Objects.requireNonNullElse(settings.slope(), 0.1 / Math.max(1, meanSquare)),
                settings.bias(),
                0);
        return new Recipe(
                encoder,
                Metric.uniform(encoder.width()),
                new SolverSettings(
                        kernel,
                        Objects.requireNonNullElse(settings.lambda(), LAMBDA),
                        Objects.requireNonNullElse(settings.halfLife(), Settings.NO_FORGETTING),
                        settings.policy(),
                        settings.budget(),
                        problem.treatment()));
    }

    /** An earlier recipe's tuned values on a newer recipe's columns; a new column gets a typical weight. */
    static Recipe carryOver(Recipe earlier, Recipe newer) {
        int[] same = newer.encoder().columnsIn(earlier.encoder());
        Metric old = earlier.metric();
        Matrix oldMixing = old.mixing();
        Matrix mixing =
                oldMixing == null || same.length > MetricFit.MOST_MIXED ? null : new Matrix(same.length, same.length);
        for (int i = 0; oldMixing != null && mixing != null && i < same.length; i++) {
            for (int j = 0; j < same.length; j++) {
                mixing.set(i, j, i == j ? 1 : same[i] < 0 || same[j] < 0 ? 0 : oldMixing.get(same[i], same[j]));
            }
        }
        List<Warp> warps = old.warps().isEmpty()
                ? List.of()
                : Arrays.stream(same)
                        .mapToObj(column -> column < 0 ? Warp.NONE : old.warps().get(column))
                        .toList();
        double[] fineWeights = old.fineWeights().length == 0 ? old.fineWeights() : rearranged(old.fineWeights(), same);
        return new Recipe(
                newer.encoder(),
                new Metric(warps, mixing, rearranged(old.weights(), same), fineWeights),
                earlier.solver());
    }

    private static double[] rearranged(double[] weights, int[] same) {
        double typical =
                Math.exp(Arrays.stream(weights).map(Math::log).average().orElse(0));
        return Arrays.stream(same)
                .mapToDouble(column -> column < 0 ? typical : weights[column])
                .toArray();
    }
}
