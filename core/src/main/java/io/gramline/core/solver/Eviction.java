package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import java.util.Arrays;

/**
 * Takes the weakest points out of an {@link AbsorbSolver}'s support. A point's worth is the squared RKHS norm that
 * the function loses without it, {@code alpha_i^2 / (K^-1)_ii}.
 *
 * <p>Householder reflections turn the leavers' own directions into the last coordinates, which are then dropped.
 * They are applied together, as {@code I - W'V}, so the large matrices are rewritten once.
 */
final class Eviction {
    /** The share of a block that may replace support points; each swap costs about as much as two samples. */
    private static final int SAMPLES_PER_SWAP = 8;

    /**
     * Some point's worth is always near 0 by chance, so nearly every block could swap, at a third of its cost and for
     * little gain. Most blocks swap only for a newcomer worth this share of a typical point.
     */
    private static final double URGENT = 0.5;

    private static final int BLOCKS_PER_ROUTINE_SWAP = 4;

    /** Near-twins are each worthless while the other stays, so more are shortlisted than may leave. */
    private static final int SHORTLISTED_PER_SWAP = 3;

    private final Matrix candidates = new Matrix(), reflectors = new Matrix(), combined = new Matrix();
    private final Matrix columns = new Matrix(), product = new Matrix(), small = new Matrix();
    private final Matrix shift = new Matrix(), left = new Matrix(), right = new Matrix();
    private int[] shortlist = {}, leavers = {};
    private double[] prices = {};
    private double leastUrgent;
    private int shortlisted, swaps, appraised;

    /** The most points that this block may replace. */
    int swaps() {
        return swaps;
    }

    /** What a newcomer must be worth to be the block's n-th replacement. */
    double price(int n) {
        return n == 0 ? Math.max(prices[0], leastUrgent) : prices[n];
    }

    /** Shortlists the weakest points, if a block of this size may overfill the support. */
    void appraise(AbsorbSolver solver, int blockSize) {
        appraised = solver.support.size();
        swaps = appraised + blockSize <= solver.capacity()
                ? 0
                : Math.min(appraised, Math.max(1, blockSize / SAMPLES_PER_SWAP));
        int wanted = SHORTLISTED_PER_SWAP * swaps;
        if (shortlist.length <= wanted + blockSize) {
            shortlist = new int[wanted + blockSize + 1];
            leavers = new int[shortlist.length];
            prices = new double[shortlist.length];
        }
        shortlisted = 0;
        double total = 0;
        for (int point = 0; wanted > 0 && point < appraised; point++) {
            double worth = worth(solver.whitener, point, solver.weights);
            total += Math.sqrt(worth);
            int at = shortlisted;
            for (; at > 0 && prices[at - 1] > worth; at--) {
                prices[at] = prices[at - 1];
                shortlist[at] = shortlist[at - 1];
            }
            prices[at] = worth;
            shortlist[at] = point;
            shortlisted = Math.min(wanted, shortlisted + 1);
        }
        boolean due = solver.blocks % BLOCKS_PER_ROUTINE_SWAP == 0 || appraised < solver.capacity();
        leastUrgent = due ? 0 : URGENT * Math.pow(total / appraised, 2);
    }

    private static double worth(Matrix directions, int row, Matrix weights) {
        double sum = 0;
        for (int output = 0; output < weights.rows(); output++) {
            double alpha = directions.dotRow(row, weights, output);
            sum += alpha * alpha;
        }
        return sum / directions.dotRow(row, directions, row);
    }

    void evictSurplus(AbsorbSolver solver) {
        int size = solver.support.size(), surplus = size - solver.capacity();
        if (surplus <= 0) {
            return;
        }
        for (int newcomer = appraised; newcomer < size; newcomer++) {
            shortlist[shortlisted++] = newcomer;
        }
        chooseLeavers(solver, surplus);
        reflect(solver);
        Arrays.sort(leavers, 0, surplus);
        for (int i = surplus - 1; i >= 0; i--) {
            solver.whitener.setRow(leavers[i], solver.whitener, solver.support.size() - 1);
            solver.support.remove(leavers[i]);
        }
        solver.whitener.resize(size - surplus, size - surplus);
        solver.covariance.resize(size - surplus);
    }

    /** Picks one leaver at a time, reflecting the weights and the other candidates as it goes. */
    private void chooseLeavers(AbsorbSolver solver, int count) {
        int size = solver.support.size();
        candidates.reshape(shortlisted, size);
        for (int i = 0; i < shortlisted; i++) {
            candidates.setRow(i, solver.whitener, shortlist[i]);
        }
        reflectors.zero(count, size);
        for (int n = 0; n < count; n++) {
            int weakest = 0, last = size - 1 - n;
            double least = Double.POSITIVE_INFINITY;
            for (int i = 0; i < shortlisted; i++) {
                double worth = worth(candidates, i, solver.weights);
                if (worth < least) {
                    least = worth;
                    weakest = i;
                }
            }
            leavers[n] = shortlist[weakest];
            reflectors.setRow(n, candidates, weakest);
            reflectors.add(
                    n, last, Math.copySign(Math.sqrt(reflectors.dotRow(n, reflectors, n)), reflectors.get(n, last)));
            reflectors.scaleRow(n, Math.sqrt(2 / reflectors.dotRow(n, reflectors, n)));
            shortlist[weakest] = shortlist[--shortlisted];
            candidates.setRow(weakest, candidates, shortlisted);
            reflectAndDrop(candidates, shortlisted, n);
            reflectAndDrop(solver.weights, solver.weights.rows(), n);
        }
    }

    private void reflectAndDrop(Matrix matrix, int rows, int reflector) {
        for (int row = 0; row < rows; row++) {
            matrix.addRow(row, -matrix.dotRow(row, reflectors, reflector), reflectors, reflector);
        }
        matrix.resize(rows, matrix.columns() - 1);
    }

    /** {@code M -= (M W') V}, and {@code S -= Q'V + V'Q} with {@code Q = W S - (W S W') V / 2}. */
    private void reflect(AbsorbSolver solver) {
        int count = reflectors.rows(), size = reflectors.columns();
        combined.setTo(reflectors);
        for (int n = 0; n < count; n++) {
            for (int earlier = 0; earlier < n; earlier++) {
                combined.addRow(n, -reflectors.dotRow(earlier, reflectors, n), combined, earlier);
            }
        }
        columns.setTranspose(combined);
        solver.whitener.addProduct(-1, product.setProduct(solver.whitener, columns), reflectors);
        solver.covariance.multiply(columns, product);
        shift.setTranspose(product).addProduct(-0.5, small.setProduct(combined, product), reflectors);
        left.reshape(2 * count, size);
        right.reshape(2 * count, size);
        for (int n = 0; n < count; n++) {
            left.setRow(n, shift, n);
            right.setRow(n, reflectors, n);
            left.setRow(count + n, reflectors, n);
            right.setRow(count + n, shift, n);
        }
        solver.covariance.update(1, -1, left, right);
    }
}
