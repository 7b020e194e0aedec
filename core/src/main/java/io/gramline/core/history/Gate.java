package io.gramline.core.history;

import io.gramline.core.feature.Spread;
import io.gramline.core.linalg.Matrix;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Judges whether a row could be the stream's next, from each column's step since the last sample. It is a naive Bayes
 * classifier between the steps of true successors and the steps to rows further on. Never changed.
 *
 * @param evidence for each column and size of step, the log of how much likelier it is in a successor
 * @param threshold the total that nearly all true successors reach
 */
public record Gate(Matrix evidence, double threshold) {
    /** Steps from 2^-6 to 2^2 standard deviations are told apart, by halves of a power of two and by sign. */
    private static final int SMALLEST_EXPONENT = -6, SIZES = 18;

    public static final int BINS = 2 * SIZES + 1;
    private static final int FARTHEST_RIVAL = 500;
    private static final double SUCCESSORS_MISSED = 0.005;

    /** Fits to encoded rows in stream order. */
    public static Gate fit(Matrix rows) {
        int count = rows.rows();
        Matrix successors = new Matrix(rows.columns(), BINS), rivals = new Matrix(rows.columns(), BINS);
        SplittableRandom random = new SplittableRandom(count);
        for (int row = 1; row < count; row++) {
            int ahead = (int) (2 * Math.pow(Math.min(count, FARTHEST_RIVAL) / 2.0, random.nextDouble()));
            for (int column = 0; column < rows.columns(); column++) {
                double last = rows.get(row - 1, column);
                successors.add(column, bin(rows.get(row, column) - last), 1);
                rivals.add(column, bin(rows.get((row - 1 + ahead) % count, column) - last), 1);
            }
        }
        Matrix evidence = new Matrix(rows.columns(), BINS);
        for (int column = 0; column < rows.columns(); column++) {
            for (int bin = 0; bin < BINS; bin++) {
                evidence.set(column, bin, Math.log((successors.get(column, bin) + 1) / (rivals.get(column, bin) + 1)));
            }
        }
        Gate open = new Gate(evidence, 0);
        double[] totals = IntStream.range(1, count)
                .mapToDouble(row -> open.total(rows.row(row - 1), rows, row))
                .sorted()
                .toArray();
        return new Gate(evidence, totals[(int) (SUCCESSORS_MISSED * totals.length)]);
    }

    private static int bin(double step) {
        if (step == 0) {
            return SIZES;
        }
        int size = (int) Spread.clamp(Math.getExponent(step * step) - 2.0 * SMALLEST_EXPONENT, 0, SIZES - 1);
        return step > 0 ? SIZES + 1 + size : SIZES - 1 - size;
    }

    private double total(double[] last, Matrix rows, int row) {
        double total = 0;
        for (int column = 0; column < last.length; column++) {
            total += evidence.get(column, bin(rows.get(row, column) - last[column]));
        }
        return total;
    }

    /** The share of the correction that the row gets, from 0 to 1. */
    double weight(double[] last, Matrix rows, int row) {
        double shortfall = total(last, rows, row) - threshold;
        return shortfall >= 0 ? 1 : Math.exp(shortfall);
    }
}
