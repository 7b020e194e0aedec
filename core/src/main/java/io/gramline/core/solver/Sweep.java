package io.gramline.core.solver;

import io.gramline.core.kernel.Kernel;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.SymmetricMatrix;
import io.gramline.core.linalg.Tiles;
import io.gramline.core.settings.Policy;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One block's passage through an {@link InverseSolver}, and the workspace for it.
 *
 * <p>Indices run over the points held and then the block's rows. Each sample grows the inverse by one rank, and each
 * point that leaves shrinks it by one. The updates are only collected, so the inverse so far is
 * {@code P + sum of gain_t u_t u_t'}:
 *
 * <pre>
 * grow by x     h = P k    u = h - e_x    gain = 1 / (k(x, x) + lambda - k'h)    alpha -= gain (y - k'alpha) u
 * shrink by r   u = P e_r                 gain = -1 / u_r                        alpha += gain alpha_r u
 * </pre>
 */
final class Sweep {
    private static final int REFINEMENTS = 3;

    /** For the solver to keep a block's labels in, since a run may clip them. */
    final Matrix givenLabels = new Matrix();

    private final Tiles blockTiles = new Tiles();
    private final Matrix blockGram = new Matrix(), cross = new Matrix();
    private final Matrix solved = new Matrix(), tall = new Matrix(), product = new Matrix(), wide = new Matrix();
    private final Matrix kernelRows = new Matrix(), solvedRows = new Matrix();
    private final Matrix updates = new Matrix(), gathered = new Matrix(), scaled = new Matrix();
    private final Matrix alpha = new Matrix(),
            targets = new Matrix(),
            residuals = new Matrix(),
            unrefined = new Matrix();
    private double[] gains = {}, weights = {}, diagonal = {};
    private long[] arrivals = {};
    private boolean[] gone = {};
    private int[] sourceOfSlot = {};

    /** For each update, the index that it took out, or -1. */
    private int[] leavers = {};

    private Innovations innovations = Innovations.none(0);
    private int held, total, kept, updateCount;

    void run(InverseSolver solver, Block block, Innovations innovations) {
        this.innovations = innovations;
        prepare(solver, block);
        boolean pruning = solver.settings.policy() == Policy.PRUNE;
        for (int row = 0; row < block.size(); row++) {
            grow(solver, block, row);
            trackDiagonal(pruning);
            if (held + row >= solver.settings.budget()) {
                shrink(solver, pruning ? leastMissed(held + row) : oldest(held + row));
                trackDiagonal(pruning);
            }
        }
        for (int slot = 0, newcomer = held; slot < kept; slot++) {
            if (slot < held && !gone[slot]) {
                sourceOfSlot[slot] = slot;
            } else {
                while (gone[newcomer]) {
                    newcomer++;
                }
                sourceOfSlot[slot] = newcomer++;
            }
        }
    }

    /** Those that the last run was given, and has updated. */
    Innovations innovations() {
        return innovations;
    }

    double largestKernelValue() {
        return IntStream.range(0, blockGram.rows())
                .mapToDouble(i -> Math.abs(blockGram.get(i, i)))
                .max()
                .orElse(0);
    }

    private void prepare(InverseSolver solver, Block block) {
        int size = block.size();
        held = solver.support.size();
        total = held + size;
        kept = Math.min(total, solver.settings.budget());
        updateCount = 0;
        if (gone.length < total) {
            gone = new boolean[total];
            diagonal = new double[total];
            arrivals = new long[total];
            sourceOfSlot = new int[total];
        }
        if (gains.length < 2 * size) {
            gains = new double[2 * size];
            leavers = new int[2 * size];
            weights = new double[2 * size];
        }
        long newest = 0;
        for (int i = 0; i < total; i++) {
            gone[i] = false;
            diagonal[i] = i < held ? solver.inverse.get(i, i) : 0;
            arrivals[i] = i < held ? solver.arrivals[i] : newest + 1;
            newest = Math.max(newest, arrivals[i]);
        }
        extend(solver.alpha, alpha);
        extend(solver.targets, targets);
        updates.zero(2 * size, total);

        Kernel kernel = solver.settings.kernel();
        kernel.between(block.inputs, blockTiles.set(block.inputs), blockGram);
        kernel.between(solver.support.points(), blockTiles, cross);
        solver.inverse.multiply(cross, solved);
        if (solver.careful) {
            // H += P (K_zb - (K + lambda I) H) stops the error in P from passing into the new rows.
            solver.gram.multiply(solved, tall);
            for (int i = 0; i < held; i++) {
                tall.addRow(i, -1, cross, i);
            }
            solver.inverse.multiply(tall, product);
            for (int i = 0; i < held; i++) {
                solved.addRow(i, -1, product, i);
            }
        }
        solvedRows.setTranspose(solved);
        extend(wide.setTranspose(cross), kernelRows);
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                kernelRows.set(i, held + j, blockGram.get(i, j) + (i == j ? solver.ridge : 0));
            }
        }
    }

    private void extend(Matrix source, Matrix extended) {
        extended.zero(source.rows(), total);
        for (int i = 0; i < source.rows(); i++) {
            extended.setRow(i, source, i);
        }
    }

    private void grow(InverseSolver solver, Block block, int row) {
        int update = updateCount++, index = held + row;
        updates.setRow(update, solvedRows, row);
        for (int t = 0; t < update; t++) {
            weights[t] = gains[t]
                    * (leavers[t] < 0 ? kernelRows.dotRow(row, updates, t) : solvedEntry(update, leavers[t], t));
        }
        updates.addWeightedRows(update, weights, updates, update);
        double pivot = kernelRows.get(row, index) - kernelRows.dotRow(row, updates, update);
        if (solver.settings.kernel().type().isPositiveSemiDefinite() && !(pivot > solver.ridge)) {
            pivot = solver.ridge;
        }
        updates.set(update, index, -1);
        leavers[update] = -1;
        gains[update] = 1 / pivot;
        block.variances.set(row, 0, solver.settings.kernel().type().isPositiveSemiDefinite() ? pivot : 1);
        for (int output = 0; output < alpha.rows(); output++) {
            double fitted = kernelRows.dotRow(row, alpha, output);
            double target = innovations.target(solver.settings.labels(), 1, block, row, output, fitted);
            targets.set(output, index, target);
            alpha.addRow(output, (fitted - target) / pivot, updates, update);
        }
    }

    /** A leaver's {@code u'k} is its entry of {@code P k} so far, and read from there it has far less rounding. */
    private double solvedEntry(int update, int index, int count) {
        double entry = updates.get(update, index);
        for (int t = 0; t < count; t++) {
            entry += weights[t] * updates.get(t, index);
        }
        return entry;
    }

    private void shrink(InverseSolver solver, int index) {
        int update = updateCount++;
        if (index < held) {
            solver.inverse.copyRow(index, updates, update);
        }
        for (int t = 0; t < update; t++) {
            weights[t] = gains[t] * updates.get(t, index);
        }
        updates.addWeightedRows(update, weights, updates, update);
        gains[update] = -1 / updates.get(update, index);
        for (int output = 0; output < alpha.rows(); output++) {
            alpha.addRow(output, gains[update] * alpha.get(output, index), updates, update);
        }
        gone[index] = true;
        leavers[update] = index;
    }

    private void trackDiagonal(boolean needed) {
        int update = updateCount - 1;
        for (int i = 0; needed && i < total; i++) {
            double entry = updates.get(update, i);
            diagonal[i] += gains[update] * entry * entry;
        }
    }

    private int oldest(int last) {
        int oldest = last;
        for (int i = 0; i < last; i++) {
            if (arrivals[i] < arrivals[oldest] && !gone[i]) {
                oldest = i;
            }
        }
        return oldest;
    }

    /** The point with the least leave-one-out error, {@code |alpha_i| / P_ii}. */
    private int leastMissed(int last) {
        int best = last;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i <= last; i++) {
            double square = 0;
            for (int output = 0; output < alpha.rows(); output++) {
                square += alpha.get(output, i) * alpha.get(output, i);
            }
            if (square < least * diagonal[i] * diagonal[i] && !gone[i]) {
                least = square / (diagonal[i] * diagonal[i]);
                best = i;
            }
        }
        return best;
    }

    /** Computes {@code y - (K + lambda I) alpha}, and returns its largest entry as a share of the targets' spread. */
    double residual(InverseSolver solver) {
        clearGone(alpha);
        multiplyHeld(solver.gram, alpha, residuals);
        double worst = 0;
        for (int output = 0; output < alpha.rows(); output++) {
            for (int row = 0; row < total - held; row++) {
                weights[row] = alpha.get(output, held + row);
            }
            residuals.addWeightedRows(output, weights, kernelRows, total - held);
            for (int row = 0; row < total - held; row++) {
                residuals.set(output, held + row, kernelRows.dotRow(row, alpha, output));
            }
            double low = Double.POSITIVE_INFINITY, high = Double.NEGATIVE_INFINITY, largest = 0;
            for (int slot = 0; slot < kept; slot++) {
                int i = sourceOfSlot[slot];
                double target = targets.get(output, i);
                residuals.set(output, i, target - residuals.get(output, i));
                largest = Math.max(largest, Math.abs(residuals.get(output, i)));
                low = Math.min(low, target);
                high = Math.max(high, target);
            }
            double spread = high > low ? (high - low) / 4 : Math.abs(high);
            worst = Math.max(worst, largest == 0 ? 0 : largest / spread);
        }
        clearGone(residuals);
        return worst;
    }

    /** Adds P times the residual to alpha while that is needed and helps; returns the residual that is left. */
    double refine(InverseSolver solver, double residual, double tolerance) {
        for (int step = 0; step < REFINEMENTS && residual > tolerance; step++) {
            unrefined.setTo(alpha);
            multiplyHeld(solver.inverse, residuals, scaled);
            for (int output = 0; output < alpha.rows(); output++) {
                for (int t = 0; t < updateCount; t++) {
                    weights[t] = gains[t] * residuals.dotRow(output, updates, t);
                }
                alpha.addRow(output, 1, scaled, output);
                alpha.addWeightedRows(output, weights, updates, updateCount);
            }
            double refined = residual(solver);
            if (!(refined < residual)) {
                alpha.setTo(unrefined);
                break;
            }
            residual = refined;
        }
        return residual;
    }

    /** Multiplies each row's entries for the points held by a matrix over those points. */
    private void multiplyHeld(SymmetricMatrix matrix, Matrix rows, Matrix out) {
        extend(matrix.multiplyRows(rows, wide), out);
    }

    private void clearGone(Matrix rows) {
        for (int i = 0; i < total; i++) {
            for (int row = 0; gone[i] && row < rows.rows(); row++) {
                rows.set(row, i, 0);
            }
        }
    }

    /** Puts the block's survivors into the support, and the new alpha in the same order. */
    void gatherFunction(Block block, Support support, Matrix newAlpha) {
        for (int slot = 0; slot < kept; slot++) {
            int row = sourceOfSlot[slot] - held;
            if (row >= 0) {
                support.put(slot, block.inputs, row, block.sources.get(row));
            }
        }
        gather(alpha, alpha.rows(), newAlpha);
    }

    void applyTo(InverseSolver solver, Block block) {
        gatherFunction(block, solver.support, solver.alpha);
        gather(targets, targets.rows(), solver.targets);
        gather(kernelRows, total - held, gathered);
        solver.gram.resize(kept);
        solver.inverse.resize(kept);
        if (solver.arrivals.length < kept) {
            solver.arrivals = Arrays.copyOf(solver.arrivals, kept);
        }
        wide.zero(1, kept);
        for (int slot = 0; slot < kept; slot++) {
            int source = sourceOfSlot[slot];
            if (source >= held) {
                solver.arrivals[slot] = arrivals[source];
                solver.gram.setRow(slot, gathered, source - held);
                solver.inverse.setRow(slot, wide, 0);
            }
        }
        gather(updates, updateCount, gathered);
        scaled.zero(updateCount, kept);
        for (int t = 0; t < updateCount; t++) {
            scaled.addRow(t, gains[t], gathered, t);
        }
        solver.inverse.update(1, 1, scaled, gathered);
    }

    private void gather(Matrix source, int rows, Matrix out) {
        out.reshape(rows, kept);
        for (int row = 0; row < rows; row++) {
            out.setRow(row, source, row);
        }
        for (int slot = 0; slot < kept; slot++) {
            for (int row = 0; sourceOfSlot[slot] != slot && row < rows; row++) {
                out.set(row, slot, source.get(row, sourceOfSlot[slot]));
            }
        }
    }
}
