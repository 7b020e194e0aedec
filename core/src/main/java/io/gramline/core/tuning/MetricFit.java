package io.gramline.core.tuning;

import io.gramline.core.feature.Metric;
import io.gramline.core.feature.Taming;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.pipeline.Cancellation;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.solver.SolverSettings;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Fits a length scale for each column, a mixing of the columns, lambda and the forgetting rate by marginal likelihood.
 * Each step of Adam sees another random batch, so the fit rests on all samples at the cost of a few hundred.
 */
final class MetricFit {
    static int BATCH = Knob.i("batch", 384);
    private static final int STEPS = Knob.i("steps", 100);

    /** A mixing has a parameter for each pair of columns. */
    private static final int MOST_MIXED = 40;

    private static final double STEP_SIZE = Knob.d("lr", 0.15), MIXING_STEP_SIZE = Knob.d("mlr", 0.04);

    /** Standard deviations of the priors: on the logs of weights and lambda, and on the mixing's entries. */
    private static final double LOG_PRIOR = Knob.d("prior", 1.5), MIXING_PRIOR = Knob.d("mprior", 0.2);

    private static final double LEAST_LAMBDA = 1e-6;

    private final Problem problem;
    private final Recipe start;
    private final Matrix rows;
    private final int width;
    private final boolean mixes;
    private final MarginalLikelihood likelihood = new MarginalLikelihood();
    private final Matrix batch = new Matrix(),
            times = new Matrix(),
            labels = new Matrix(),
            points = new Matrix(),
            byMixing = new Matrix();

    /** The logs of the weights, of lambda and of the forgetting rate; then the mixing, row by row. */
    private final double[] parameters, gradient;

    private MetricFit(Problem problem, Recipe start, boolean mixing) {
        this.problem = problem;
        this.start = start;
        rows = Taming.SQUASH.apply(start.encoder().encode(problem.samples(), new Matrix()));
        width = rows.columns();
        mixes = mixing && width <= MOST_MIXED;
        parameters = new double[width + 2 + (mixes ? width * width : 0)];
        gradient = new double[parameters.length];
        Matrix earlier = start.metric().mixing();
        for (int j = 0; j < width; j++) {
            parameters[j] =
                    Math.log(start.metric().weights()[j] / start.kernel().sigma());
            for (int i = 0; mixes && earlier != null && i < width; i++) {
                parameters[mixingAt(i, j)] = i == j ? 0 : earlier.get(i, j);
            }
        }
        parameters[width] = Math.log(start.solver().lambda());
        parameters[width + 1] = Math.log(Math.max(rateOf(start.solver().halfLife()), 0.01 / problem.size()));
    }

    /** The start with a fitted metric, sigma and lambda, and if {@code forgets} a fitted half-life. */
    static Recipe fit(Problem problem, Recipe start, boolean mixing, boolean forgets) {
        return new MetricFit(problem, start, mixing).descend(forgets);
    }

    private static double rateOf(double halfLife) {
        return Math.log(2) / (2 * halfLife);
    }

    private int mixingAt(int i, int j) {
        return width + 2 + i * width + j;
    }

    private Recipe descend(boolean forgets) {
        SplittableRandom random = new SplittableRandom(problem.size());
        double[] momentum = new double[parameters.length], size = new double[parameters.length];
        int steps = Math.min(STEPS, 16 + problem.size() / 4);
        for (int step = 1; step <= steps; step++) {
            Cancellation.check();
            drawBatch(random);
            computeGradient(forgets);
            if (!Arrays.stream(gradient).allMatch(Double::isFinite)) {
                break;
            }
            double pace = Math.min(1, 2.0 * (steps + 1 - step) / steps)
                    * Math.sqrt(1 - Math.pow(0.95, step))
                    / (1 - Math.pow(0.8, step));
            for (int p = 0; p < parameters.length; p++) {
                momentum[p] += 0.2 * (gradient[p] - momentum[p]);
                size[p] += 0.05 * (gradient[p] * gradient[p] - size[p]);
                double stepSize = p == width + 1 ? 2 * STEP_SIZE : p <= width ? STEP_SIZE : MIXING_STEP_SIZE;
                parameters[p] -= pace * stepSize * momentum[p] / (Math.sqrt(size[p]) + 1e-3);
            }
            parameters[width] = Math.max(parameters[width], Math.log(LEAST_LAMBDA));
            parameters[width + 1] = Math.min(parameters[width + 1], Math.log(rateOf(1)));
        }
        Metric metric = metric();
        double typical = Math.sqrt(Arrays.stream(metric.weights())
                .map(weight -> weight * weight)
                .average()
                .orElseThrow());
        SolverSettings solver = start.solver()
                .withKernel(start.kernel().withSigma(1 / typical))
                .withLambda(Math.exp(parameters[width]));
        return new Recipe(
                start.encoder(),
                new Metric(
                        Arrays.stream(metric.weights())
                                .map(weight -> weight / typical)
                                .toArray(),
                        metric.mixing()),
                forgets ? solver.withHalfLife(rateOf(Math.exp(parameters[width + 1]))) : solver);
    }

    private void drawBatch(SplittableRandom random) {
        int count = Math.min(Math.min(BATCH, 2 * start.solver().budget()), problem.size());
        batch.reshape(count, width);
        times.reshape(count, 1);
        labels.reshape(count, problem.outputs());
        for (int i = 0, drawn = 0; drawn < count; i++) {
            if (random.nextInt(problem.size() - i) < count - drawn) {
                batch.setRow(drawn, rows, i);
                times.set(drawn, 0, i);
                labels.setRow(drawn, problem.labels(), i);
                labels.addRow(drawn++, -1, problem.offsets(), i);
            }
        }
    }

    private Metric metric() {
        Matrix mixing = mixes ? new Matrix(width, width) : null;
        for (int i = 0; mixing != null && i < width; i++) {
            for (int j = 0; j < width; j++) {
                mixing.set(i, j, i == j ? 1 : parameters[mixingAt(i, j)]);
            }
        }
        return new Metric(Arrays.stream(parameters, 0, width).map(Math::exp).toArray(), mixing);
    }

    private void computeGradient(boolean forgets) {
        Metric metric = metric();
        double rate = forgets
                ? Math.exp(parameters[width + 1])
                : rateOf(start.solver().halfLife());
        likelihood.evaluate(
                metric.apply(batch, points),
                times,
                labels,
                Math.exp(parameters[width]),
                rate,
                start.kernel().bias());
        // A batch carries only its share of the evidence, so it gets the same share of the prior.
        double share = (double) batch.rows() / problem.size();
        double usualLogWeight = -0.5 * Math.log(4.0 * width);
        for (int j = 0; j < width; j++) {
            gradient[j] = share * (parameters[j] - usualLogWeight) / (LOG_PRIOR * LOG_PRIOR);
            for (int i = 0; i < batch.rows(); i++) {
                gradient[j] += likelihood.byPoint.get(i, j) * points.get(i, j);
            }
        }
        gradient[width] =
                likelihood.byLogLambda + share * (parameters[width] - Math.log(0.01)) / (4 * LOG_PRIOR * LOG_PRIOR);
        gradient[width + 1] = likelihood.byLogRate;
        if (mixes) {
            byMixing.setTransposedProduct(batch, likelihood.byPoint);
            for (int i = 0; i < width; i++) {
                for (int j = 0; j < width; j++) {
                    double prior = share * parameters[mixingAt(i, j)] / (MIXING_PRIOR * MIXING_PRIOR);
                    gradient[mixingAt(i, j)] = i == j ? 0 : byMixing.get(i, j) * metric.weights()[j] + prior;
                }
            }
        }
    }
}
