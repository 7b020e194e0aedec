package io.gramline.core.tuning;

import io.gramline.core.feature.Spread;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.settings.Policy;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import io.gramline.core.solver.LabelTreatment;
import io.gramline.core.solver.SolverSettings;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the settings that were not given. Marginal likelihood gives the metric; everything else is judged by
 * replaying the samples test-then-train, one setting at a time, within a fixed amount of arithmetic.
 */
final class RecipeSearch {
    private static final int FEWEST_TO_SEARCH = 8, FEWEST_FOR_METRIC = 16;
    static final int FEWEST_FOR_RICH_METRIC = 200;
    private static final int MOST_REPLAYED = 4096;

    /** A larger budget is searched at this one. */
    private static final int LARGEST_BUDGET = 512;

    /** Samples times support points squared, over all replays: about a second. */
    private static final double WORK = 1.4e10;

    private static final int FEWEST_REPLAYS = 8, MOST_REPLAYS = 40;
    private static final int LINEAR_REPLAYS = 4, LINEAR_STEP = 30;

    /** A half-life this many times the samples replayed cannot be told from none. */
    private static final int LONGEST_HALF_LIFE = 256;

    /** A bent coding also gives better intervals, so it wins unless its loss is this much higher. */
    private static final double BEND_ALLOWANCE = 1.03;

    private final Settings settings;
    private final Problem problem, replayed;
    private final Recipe guess;
    private int replaysLeft;
    private Recipe best;
    private double bestLoss = Double.POSITIVE_INFINITY;

    /** A recipe, and the coding of the labels that it is for. */
    record Found(Problem problem, Recipe recipe) {}

    private RecipeSearch(Settings settings, Problem problem, Recipe guess) {
        this.settings = settings;
        this.problem = problem;
        this.guess = guess;
        replayed = problem.newest(MOST_REPLAYED);
        best = guess;
        double held = Math.min(replayed.size(), Math.min(LARGEST_BUDGET, settings.budget()));
        double perReplay = replayed.size() * held * (held + guess.encoder().width() + 4.0 * replayed.outputs());
        replaysLeft =
                (int) Spread.clamp(WORK / perReplay, FEWEST_REPLAYS, Math.min(MOST_REPLAYS, 12 + replayed.size() / 8));
    }

    /**
     * Searches.
     *
     * @param codings the same samples with their labels straight and then, if that differs, bent
     * @param earlier a recipe found under the same settings
     */
    static Found find(List<Problem> codings, Settings settings, @Nullable Recipe earlier) {
        Problem straight = codings.get(0);
        Recipe guess = FirstGuess.of(straight, settings);
        if (straight.size() < FEWEST_TO_SEARCH || settings.leaveNothingToTune()) {
            return new Found(straight, guess);
        }
        Recipe carried = earlier == null ? null : FirstGuess.carryOver(earlier, guess);
        RecipeSearch search = new RecipeSearch(settings, straight, guess);
        Recipe plain = search.seed();
        for (Problem bent : codings.subList(1, codings.size())) {
            RecipeSearch rival = new RecipeSearch(settings, bent, guess);
            Recipe bentPlain = rival.seed();
            if (rival.bestLoss < BEND_ALLOWANCE * search.bestLoss) {
                search = rival;
                plain = bentPlain;
            }
        }
        search.enrich(plain, carried);
        search.refine();
        search.tryLinear();
        return new Found(search.problem, search.best);
    }

    private boolean fitsMetric() {
        return settings.scaling() == Scaling.AUTO
                && settings.sigma() == null
                && guess.kernel().type().isLocal()
                && problem.size() >= FEWEST_FOR_METRIC
                && guess.encoder().width() > 0;
    }

    /** Tries a weight for each column, and returns that recipe. */
    private Recipe seed() {
        if (!fitsMetric() || problem.size() < FEWEST_FOR_RICH_METRIC) {
            attempt(guess);
        }
        Recipe plain = fitsMetric() ? fitMetric(guess, false) : guess;
        attempt(plain);
        return plain;
    }

    private void enrich(Recipe plain, @Nullable Recipe carried) {
        if (carried != null) {
            attempt(carried);
        }
        if (fitsMetric() && problem.size() >= FEWEST_FOR_RICH_METRIC) {
            // The likelihood has many local optima, so going on from the earlier metric is not enough.
            attempt(fitMetric(plain, true));
            if (carried != null && !carried.metric().warps().isEmpty()) {
                attempt(fitMetric(carried, true));
            }
        }
    }

    private Recipe fitMetric(Recipe start, boolean rich) {
        Recipe fitted = MetricFit.fit(problem, start, rich, settings.tunesMemory());
        fitted = retyped(fitted, Objects.requireNonNullElse(settings.kernel(), KernelType.MATERN));
        SolverSettings solver = fitted.solver()
                .withLambda(Objects.requireNonNullElse(
                        settings.lambda(),
                        Math.max(leastLambda(), fitted.solver().lambda())));
        return fitted.with(settings.tunesMemory() ? withHalfLife(solver, solver.halfLife()) : solver);
    }

    /** Below it rounding costs more than the closer fit gains. */
    private double leastLambda() {
        return settings.policy() == Policy.ABSORB ? MetricFit.LEAST_LAMBDA : 10 * MetricFit.LEAST_LAMBDA;
    }

    private void refine() {
        if (problem.treatment() == LabelTreatment.HINGED) {
            // A hinge finds a sharp boundary, but learns mostly from the wrong labels if there are many.
            boolean hinged = best.solver().labels() == LabelTreatment.HINGED;
            attempt(best.with(best.solver().withLabels(hinged ? LabelTreatment.EXACT : LabelTreatment.HINGED)));
        }
        for (double step = 4; step > 1.3; step = Math.sqrt(step)) {
            if (settings.tunesMemory()) {
                searchHalfLife(step * step);
            }
            if (settings.lambda() == null) {
                searchLambda(step);
            }
            searchKernelParameters(step);
            if (step == 4) {
                searchKernelType();
            }
        }
    }

    /** No local kernel matches a plane exactly, or carries it on beyond the samples. */
    private void tryLinear() {
        if (settings.impliedKernel() != null || settings.sigma() != null || problem.size() < FEWEST_FOR_METRIC) {
            return;
        }
        replaysLeft = LINEAR_REPLAYS;
        SolverSettings solver = guess.solver()
                .withHalfLife(best.solver().halfLife())
                .withKernel(guess.kernel().withType(KernelType.LINEAR));
        if (attempt(guess.with(solver)) && settings.lambda() == null) {
            searchLambda(LINEAR_STEP);
        }
    }

    private void searchLambda(double step) {
        walk(
                step,
                (recipe, factor) -> recipe.with(recipe.solver()
                        .withLambda(Spread.clamp(recipe.solver().lambda() * factor, leastLambda(), 1e100))));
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
        if (best.kernel().fineShare() > 0) {
            walk(
                    Math.sqrt(step),
                    (recipe, factor) -> recipe.with(recipe.metric().withFineWeightsTimes(factor)));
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

    private void searchKernelType() {
        if (settings.impliedKernel() != null || !best.kernel().type().isLocal()) {
            return;
        }
        Recipe from = best;
        for (KernelType type : List.of(KernelType.RBF, KernelType.MATERN, KernelType.LAPLACIAN)) {
            if (type != from.kernel().type()) {
                attempt(retyped(from, type));
            }
        }
    }

    /** The recipe with another local kernel, at the bandwidth where it falls off about as much. */
    private Recipe retyped(Recipe recipe, KernelType type) {
        double[] weights = recipe.metric().weights();
        double sigma = recipe.kernel().sigma()
                * type.reach(weights)
                / recipe.kernel().type().reach(weights);
        return recipe.with(
                recipe.kernel().withType(type).withSigma(Objects.requireNonNullElse(settings.sigma(), sigma)));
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
        if (better) {
            best = candidate;
            bestLoss = loss;
        }
        return better;
    }
}
