package io.gramline.core.tuning;

import io.gramline.core.feature.Spread;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import io.gramline.core.solver.SolverSettings;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the settings that were not given. Marginal likelihood gives the metric; everything else is judged by
 * replaying the samples test-then-train, one setting at a time, within a fixed amount of arithmetic.
 */
final class RecipeSearch {
    private static final int FEWEST_TO_SEARCH = 8, FEWEST_FOR_METRIC = 16, FEWEST_FOR_MIXING = 200;
    private static final int MOST_REPLAYED = Knob.i("replayed", 4096);

    /** A larger budget is searched at this one. */
    private static final int LARGEST_BUDGET = 512;

    /** Samples times support points squared, over all replays: about two seconds. */
    private static final double WORK = Knob.d("work", 2.6e10);

    private static final int FEWEST_REPLAYS = 8, MOST_REPLAYS = Knob.i("replays", 40);

    /** A half-life this many times the samples replayed cannot be told from none. */
    private static final int LONGEST_HALF_LIFE = 256;

    private final Settings settings;
    private final Problem replayed;
    private int replaysLeft;
    private Recipe best;
    private double bestLoss = Double.POSITIVE_INFINITY;

    private RecipeSearch(Settings settings, Problem replayed, Recipe first) {
        this.settings = settings;
        this.replayed = replayed;
        best = first;
        double held = Math.min(replayed.size(), Math.min(LARGEST_BUDGET, settings.budget()));
        double perReplay = replayed.size() * held * (held + first.encoder().width() / 2.0 + 4.0 * replayed.outputs());
        replaysLeft =
                (int) Spread.clamp(WORK / perReplay, FEWEST_REPLAYS, Math.min(MOST_REPLAYS, 12 + replayed.size() / 8));
    }

    /** The earlier recipe, if any, was found under the same settings. */
    static Recipe find(Problem problem, Settings settings, @Nullable Recipe earlier) {
        Recipe guess = FirstGuess.of(problem, settings);
        if (problem.size() < FEWEST_TO_SEARCH || settings.leaveNothingToTune()) {
            return guess;
        }
        RecipeSearch search = new RecipeSearch(settings, problem.newest(MOST_REPLAYED), guess);
        search.seed(problem, guess, earlier == null ? null : FirstGuess.carryOver(earlier, guess));
        search.refine();
        return search.best;
    }

    private void seed(Problem problem, Recipe guess, @Nullable Recipe carried) {
        if (carried == null || problem.size() < FEWEST_FOR_MIXING) {
            attempt(guess);
        }
        if (carried != null) {
            attempt(carried);
        }
        boolean metricIsOpen = settings.scaling() == Scaling.AUTO
                && settings.sigma() == null
                && guess.kernel().type().isLocal();
        if (metricIsOpen
                && problem.size() >= FEWEST_FOR_METRIC
                && guess.encoder().width() > 0) {
            Recipe plain = fitMetric(problem, guess, false);
            attempt(plain);
            if (problem.size() >= FEWEST_FOR_MIXING && guess.encoder().width() > 1 && Knob.i("mix", 1) == 1) {
                attempt(fitMetric(
                        problem, carried != null && carried.metric().mixing() != null ? carried : plain, true));
            }
        }
    }

    private Recipe fitMetric(Problem problem, Recipe start, boolean mixing) {
        Recipe fitted = MetricFit.fit(problem, start, mixing, settings.tunesMemory());
        fitted =
                fitted.with(fitted.kernel().withType(Objects.requireNonNullElse(settings.kernel(), KernelType.MATERN)));
        SolverSettings solver = fitted.solver()
                .withLambda(Objects.requireNonNullElse(
                        settings.lambda(), fitted.solver().lambda()));
        return fitted.with(settings.tunesMemory() ? withHalfLife(solver, solver.halfLife()) : solver);
    }

    private void refine() {
        for (double step = 4; step > 1.3; step = Math.sqrt(step)) {
            if (settings.tunesMemory()) {
                searchHalfLife(step * step);
            }
            if (settings.lambda() == null) {
                walk(
                        step,
                        (recipe, factor) -> recipe.with(recipe.solver()
                                .withLambda(Spread.clamp(recipe.solver().lambda() * factor, 1e-7, 1e100))));
            }
            searchKernelParameters(step);
            if (step == 4) {
                searchKernelType();
            }
        }
    }

    private void searchHalfLife(double step) {
        if (best.solver().halfLife() == Settings.NO_FORGETTING) {
            if (!attempt(best.with(best.solver().withHalfLife(4.0 * replayed.size())))) {
                return;
            }
        } else if (step > 4) {
            attempt(best.with(best.solver().withHalfLife(Settings.NO_FORGETTING)));
        }
        walk(
                step,
                (recipe, factor) -> recipe.with(
                        withHalfLife(recipe.solver(), recipe.solver().halfLife() / factor)));
    }

    private SolverSettings withHalfLife(SolverSettings solver, double halfLife) {
        return solver.withHalfLife(
                halfLife > (double) LONGEST_HALF_LIFE * replayed.size()
                        ? Settings.NO_FORGETTING
                        : Math.max(1, halfLife));
    }

    private void searchKernelParameters(double step) {
        KernelType type = best.kernel().type();
        if (type.isLocal() && settings.sigma() == null) {
            walk(
                    Math.pow(step, 1.0 / 3),
                    (recipe, factor) -> recipe.with(
                            recipe.kernel().withSigma(recipe.kernel().sigma() * factor)));
        }
        if (type == KernelType.POLYNOMIAL && settings.degree() == null) {
            walk(
                    2,
                    (recipe, factor) -> recipe.with(recipe.kernel().withDegree((int) Spread.clamp(
                            recipe.kernel().degree() + Math.signum(factor - 1), 1, Settings.MAX_TUNED_DEGREE))));
        }
        if (type == KernelType.POLYNOMIAL && settings.coef0() == null) {
            walk(
                    step,
                    (recipe, factor) -> recipe.with(recipe.kernel()
                            .withCoef0(Math.min(1e3, recipe.kernel().coef0() * factor))));
        }
        if (type == KernelType.SIGMOID && settings.slope() == null) {
            walk(
                    step,
                    (recipe, factor) -> recipe.with(
                            recipe.kernel().withSlope(recipe.kernel().slope() * factor)));
        }
    }

    /** Each rival gets the bandwidth at which it falls off about as the present kernel does. */
    private void searchKernelType() {
        if (settings.impliedKernel() != null) {
            return;
        }
        Recipe from = best;
        for (KernelType type : List.of(KernelType.RBF, KernelType.MATERN, KernelType.LAPLACIAN)) {
            if (type != from.kernel().type()) {
                double sigma = from.kernel().sigma()
                        * reach(from, type)
                        / reach(from, from.kernel().type());
                attempt(from.with(
                        from.kernel().withType(type).withSigma(Objects.requireNonNullElse(settings.sigma(), sigma))));
            }
        }
    }

    private static double reach(Recipe recipe, KernelType type) {
        double[] weights = recipe.metric().weights();
        double sum = Arrays.stream(weights).sum(),
                squares = Arrays.stream(weights).map(weight -> weight * weight).sum();
        return switch (type) {
            case RBF -> Knob.d("rbf", 0.6);
            case LAPLACIAN -> Knob.d("lap", 2) * (squares > 0 ? sum / Math.sqrt(squares) : 1);
            default -> 1;
        };
    }

    /** Multiplies one setting by the step for as long as that helps, or else divides it. */
    private void walk(double step, BiFunction<Recipe, Double, Recipe> scaled) {
        double factor = attempt(scaled.apply(best, step)) ? step : 1 / step;
        boolean improving = true;
        while (improving) {
            improving = attempt(scaled.apply(best, factor));
        }
    }

    private boolean attempt(Recipe candidate) {
        if (replaysLeft == 0 || (candidate.equals(best) && bestLoss < Double.POSITIVE_INFINITY)) {
            return false;
        }
        replaysLeft--;
        double loss = replayed.replay(
                        candidate.with(candidate.solver().withBudget(Math.min(LARGEST_BUDGET, settings.budget()))))
                .loss();
        // On few samples a small gain is luck.
        boolean better = loss < bestLoss * (1 - 0.5 / Math.min(1000, replayed.size()));
        if (Knob.TRACE && Knob.i("deep", 0) > 0)
            System.err.printf(
                    "      %s %.4f %s s=%.3g l=%.3g h=%.4g %s%n",
                    better ? "+" : " ",
                    Math.sqrt(loss),
                    candidate.kernel().type(),
                    candidate.kernel().sigma(),
                    candidate.solver().lambda(),
                    candidate.solver().halfLife(),
                    candidate.metric().mixing() != null ? "mix" : "");
        if (better) {
            best = candidate;
            bestLoss = loss;
        }
        return better;
    }
}
