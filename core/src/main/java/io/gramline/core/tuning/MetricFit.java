package io.gramline.core.tuning;

import io.gramline.core.feature.Metric;
import io.gramline.core.feature.Taming;
import io.gramline.core.feature.Warp;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.pipeline.Cancellation;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.solver.SolverSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Fits the metric, lambda and the forgetting rate by marginal likelihood. Each step sees another random batch, so the
 * fit rests on all samples at the cost of a few hundred.
 */
final class MetricFit {
    private static final int BATCH = 384, STEPS = 130;

    /** A mixing has a parameter for each pair of columns. */
    static final int MOST_MIXED = 64;

    private static final double STEP_SIZE = 0.22, MIXING_STEP_SIZE = 0.1;

    /** Standard deviations of the priors on the logs of the weights, and on how much of the others is mixed into a column. */
    private static final double LOG_PRIOR = 1.5, MIXING_PRIOR = 0.6;

    /** A new fine component starts this much finer and smaller than the main one. */
    private static final double FIRST_FINENESS = 5, FIRST_SHARE = 0.1;

    private static final int FIRST_FINE_COLUMNS = 2;

    static final double LEAST_LAMBDA = 1e-5;

    private final Problem problem;
    private final Recipe start;
    private final boolean forgets;
    private final Matrix rows;
    private final int width;
    private final int[] usable;
    private final Parameters logWeights, logFineWeights, mixing, logShare, logLambda, logRate;
    private final List<WarpFit> warps = new ArrayList<>();
    private final MarginalLikelihood likelihood = new MarginalLikelihood();
    private final Matrix batch = new Matrix(),
            warped = new Matrix(),
            times = new Matrix(),
            labels = new Matrix(),
            points = new Matrix();
    private final Matrix byMixed = new Matrix(), byWarped = new Matrix(), square = new Matrix();

    private MetricFit(Problem problem, Recipe start, boolean rich, boolean forgets) {
        this.problem = problem;
        this.start = start;
        this.forgets = forgets;
        rows = Taming.SQUASH.apply(start.encoder().encode(problem.samples(), new Matrix()));
        width = rows.columns();
        usable = IntStream.range(0, problem.size())
                .filter(i -> !rich || !Problem.isHeldOut(problem.firstNumber() + i))
                .toArray();
        Metric metric = start.metric();
        double sigma = start.kernel().sigma() / start.kernel().type().reach(metric.weights());
        logWeights = new Parameters(width, j -> Math.log(metric.weights()[j] / sigma), STEP_SIZE);
        boolean wasFine = metric.fineWeights().length > 0;
        logFineWeights = new Parameters(
                rich ? width : 0,
                j -> Math.log((wasFine ? metric.fineWeights()[j] : firstFineWeight(metric.weights(), j)) / sigma),
                STEP_SIZE);
        logShare = new Parameters(
                rich ? 1 : 0, j -> Math.log(wasFine ? start.kernel().fineShare() : FIRST_SHARE), STEP_SIZE);
        Matrix mixed = metric.mixing();
        mixing = new Parameters(
                rich && width > 1 && width <= MOST_MIXED ? width * width : 0,
                p -> mixed == null || p / width == p % width ? 0 : mixed.get(p / width, p % width),
                MIXING_STEP_SIZE / Math.sqrt(width));
        logLambda = new Parameters(1, j -> Math.log(start.solver().lambda()), STEP_SIZE);
        logRate = new Parameters(
                1, j -> Math.log(Math.max(rateOf(start.solver().halfLife()), 0.01 / problem.size())), 2 * STEP_SIZE);
        Matrix columns = new Matrix().setTranspose(rows);
        for (int j = 0; rich && j < width; j++) {
            warps.add(new WarpFit(
                    columns.row(j),
                    metric.warps().isEmpty() ? Warp.NONE : metric.warps().get(j)));
        }
    }

    /**
     * The start with a Matern kernel and a fitted metric, sigma and lambda.
     *
     * @param rich whether to fit warps, a mixing and a fine component as well as a weight for each column
     * @param forgets whether to fit the half-life too
     */
    static Recipe fit(Problem problem, Recipe start, boolean rich, boolean forgets) {
        return new MetricFit(problem, start, rich, forgets).descend();
    }

    /** Fine in every column, a component would look like noise and have no gradient; so it starts with the heaviest few. */
    private static double firstFineWeight(double[] weights, int column) {
        long heavier = Arrays.stream(weights)
                .filter(weight -> weight > weights[column])
                .count();
        return weights[column] * (heavier < FIRST_FINE_COLUMNS ? FIRST_FINENESS : 1);
    }

    /** Also the half-life of a rate. */
    private static double rateOf(double halfLife) {
        return Math.log(2) / (2 * halfLife);
    }

    private Recipe descend() {
        SplittableRandom random = new SplittableRandom(problem.size());
        List<Parameters> groups =
                new ArrayList<>(List.of(logWeights, logFineWeights, mixing, logShare, logLambda, logRate));
        warps.forEach(warp -> groups.add(warp.logSlopes));
        // A small budget is what many keys have, and their tuning must stay in proportion to their learning.
        int most = Math.min(STEPS, 16 + start.solver().budget() / 2);
        int steps = Math.min(
                warps.isEmpty() || !start.metric().warps().isEmpty() ? Math.max(24, most / 2) : most,
                16 + problem.size() / 4);
        for (int step = 1; step <= steps; step++) {
            Cancellation.check();
            drawBatch(random);
            addGradient();
            for (Parameters group : groups) {
                group.descend(step, steps);
            }
            logLambda.values[0] = Math.max(logLambda.values[0], Math.log(LEAST_LAMBDA));
            logRate.values[0] = Math.min(logRate.values[0], Math.log(rateOf(1)));
        }
        double sigma = 1
                / Math.sqrt(Arrays.stream(logWeights.exponentials(1))
                        .map(weight -> weight * weight)
                        .average()
                        .orElseThrow());
        SolverSettings solver = start.solver()
                .withKernel(start.kernel()
                        .withType(KernelType.MATERN)
                        .withSigma(sigma)
                        .withFineShare(share()))
                .withLambda(Math.exp(logLambda.values[0]));
        return new Recipe(start.encoder(), metric(sigma), forgets ? solver.withHalfLife(rateOf(rate())) : solver);
    }

    private double share() {
        return Arrays.stream(logShare.exponentials(1)).sum();
    }

    private double rate() {
        return forgets ? Math.exp(logRate.values[0]) : rateOf(start.solver().halfLife());
    }

    private Metric metric(double sigma) {
        Matrix mixed = mixing.values.length > 0 ? new Matrix(width, width) : null;
        for (int p = 0; mixed != null && p < width * width; p++) {
            mixed.set(p / width, p % width, p / width == p % width ? 1 : mixing.values[p]);
        }
        return new Metric(
                warps.stream().map(WarpFit::warp).toList(),
                mixed,
                logWeights.exponentials(sigma),
                logFineWeights.exponentials(sigma));
    }

    private void drawBatch(SplittableRandom random) {
        int count = Math.min(Math.min(BATCH, 2 * start.solver().budget()), usable.length);
        batch.reshape(count, width);
        times.reshape(count, 1);
        labels.reshape(count, problem.outputs());
        for (int i = 0, drawn = 0; drawn < count; i++) {
            if (random.nextInt(usable.length - i) < count - drawn) {
                batch.setRow(drawn, rows, usable[i]);
                times.set(drawn, 0, usable[i]);
                labels.setRow(drawn, problem.labels(), usable[i]);
                labels.addRow(drawn++, -1, problem.offsets(), usable[i]);
            }
        }
    }

    private void addGradient() {
        Metric metric = metric(1);
        metric.apply(warped.setTo(batch), points);
        likelihood.evaluate(
                points,
                times,
                labels,
                Math.exp(logLambda.values[0]),
                rate(),
                share(),
                start.kernel().bias());
        logLambda.gradient[0] = likelihood.byLogLambda;
        logRate.gradient[0] = likelihood.byLogRate;
        Arrays.fill(logShare.gradient, likelihood.byLogShare);

        Matrix byPoint = likelihood.byPoint;
        byMixed.reshape(batch.rows(), width);
        byWarped.zero(batch.rows(), width);
        for (int i = 0; i < batch.rows(); i++) {
            for (int j = 0; j < width; j++) {
                logWeights.gradient[j] += byPoint.get(i, j) * points.get(i, j);
                byMixed.set(i, j, byPoint.get(i, j) * metric.weights()[j]);
            }
            for (int j = 0; j < metric.fineWeights().length; j++) {
                logFineWeights.gradient[j] += byPoint.get(i, width + j) * points.get(i, width + j);
                byWarped.set(i, j, byPoint.get(i, width + j) * metric.fineWeights()[j]);
            }
        }
        Matrix mixed = metric.mixing();
        if (mixed == null) {
            byWarped.addScaled(1, byMixed);
        } else {
            byWarped.addProduct(1, byMixed, square.setTranspose(mixed));
            square.setTransposedProduct(warped, byMixed);
            Arrays.setAll(mixing.gradient, p -> p / width == p % width ? 0 : square.get(p / width, p % width));
        }

        // A batch carries only its share of the evidence, so it gets the same share of the priors.
        double share = (double) batch.rows() / usable.length, strength = share / (LOG_PRIOR * LOG_PRIOR);
        for (int j = 0; j < warps.size(); j++) {
            warps.get(j).addGradient(metric.warps().get(j), batch, byWarped, j, share);
        }
        double usualLogWeight = -0.5 * Math.log(4.0 * width);
        logWeights.pullTowards(usualLogWeight, strength);
        logFineWeights.pullTowards(usualLogWeight, strength / 4);
        logShare.pullTowards(Math.log(FIRST_SHARE), strength / 4);
        logLambda.pullTowards(Math.log(0.01), strength / 4);
        mixing.pullTowards(0, share * width / (MIXING_PRIOR * MIXING_PRIOR));
    }
}
