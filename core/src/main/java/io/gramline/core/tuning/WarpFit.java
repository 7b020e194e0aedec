package io.gramline.core.tuning;

import io.gramline.core.feature.Warp;
import io.gramline.core.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One column's warp while it is being fitted: the log of its slope between knots at the column's quantiles. */
final class WarpFit {
    private static final int MOST_PIECES = 24, SAMPLES_PER_PIECE = 32;
    private static final double STEP_SIZE = 0.18;

    /** Standard deviations of the priors on a log slope, and on its change from one piece to the next. */
    private static final double PRIOR = 2, CHANGE_PRIOR = 0.5;

    final Parameters logSlopes;
    private final double[] knots;

    WarpFit(double[] column, Warp start) {
        double[] sorted = Arrays.stream(column).sorted().toArray();
        int pieces = Math.min(MOST_PIECES, sorted.length / SAMPLES_PER_PIECE);
        List<Double> distinct = new ArrayList<>(List.of(sorted[0]));
        for (int i = 1; i <= pieces; i++) {
            double knot = sorted[(sorted.length - 1) * i / pieces];
            if (knot > distinct.get(distinct.size() - 1) + 1e-6) {
                distinct.add(knot);
            }
        }
        knots = distinct.size() < 3
                ? new double[0]
                : distinct.stream().mapToDouble(Double::doubleValue).toArray();
        logSlopes = new Parameters(
                Math.max(0, knots.length - 1),
                i -> Math.log(Math.max(
                        1e-9, (start.apply(knots[i + 1]) - start.apply(knots[i])) / (knots[i + 1] - knots[i]))),
                STEP_SIZE);
    }

    Warp warp() {
        double[] values = new double[knots.length];
        for (int i = 1; i < knots.length; i++) {
            values[i] = values[i - 1] + Math.exp(logSlopes.values[i - 1]) * (knots[i] - knots[i - 1]);
        }
        return new Warp(knots, values);
    }

    /** Adds the gradient, given that with respect to each warped value; the priors get {@code share} of their weight. */
    void addGradient(Warp warp, Matrix rows, Matrix byWarped, int column, double share) {
        int pieces = logSlopes.values.length;
        double[] beyond = new double[pieces], gradient = logSlopes.gradient;
        for (int i = 0; i < rows.rows() && pieces > 0; i++) {
            int piece = warp.piece(rows.get(i, column));
            gradient[piece] += byWarped.get(i, column) * (rows.get(i, column) - knots[piece]) * warp.slope(piece);
            beyond[piece] += byWarped.get(i, column);
        }
        for (int piece = pieces - 2; piece >= 0; piece--) {
            gradient[piece] += beyond[piece + 1] * (warp.values()[piece + 1] - warp.values()[piece]);
            beyond[piece] += beyond[piece + 1];
            double change =
                    share * (logSlopes.values[piece] - logSlopes.values[piece + 1]) / (CHANGE_PRIOR * CHANGE_PRIOR);
            gradient[piece] += change;
            gradient[piece + 1] -= change;
        }
        logSlopes.pullTowards(0, share / (PRIOR * PRIOR));
    }
}
