package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.Triangular;

/**
 * Picks the samples of a block that join an {@link AbsorbSolver}'s support, by a pivoted Cholesky factorisation of
 * what the span misses, and extends the whitener by block inversion.
 */
final class Admission {
    /** The least share of k(x, x) outside the span that wins a place in a full budget. */
    private static final double NOVELTY = 1e-6;

    private final Matrix features = new Matrix(), pivots = new Matrix(), pivotsInverse = new Matrix();
    private final Matrix old = new Matrix(), mixed = new Matrix(), columns = new Matrix();
    private int[] rows = {};

    /** The block's features on the new coordinates, a row for each sample admitted. */
    Matrix features() {
        return features;
    }

    void choose(AbsorbSolver solver, BlockPosterior block, Eviction eviction) {
        Matrix missed = block.missed;
        int size = missed.rows(), room = solver.capacity() - solver.support.size(), count = 0;
        if (rows.length < size) {
            rows = new int[size];
        }
        features.reshape(size, size);
        while (count < size && count - room < eviction.swaps()) {
            double novelty = count < room ? AbsorbSolver.JITTER / 2 : NOVELTY;
            double most = count < room ? -1 : eviction.price(count - room);
            int best = -1;
            for (int row = 0; row < size; row++) {
                double worth = missed.get(row, row) > novelty * block.gram.get(row, row) ? worth(block, row) : -1;
                if (worth > most) {
                    most = worth;
                    best = row;
                }
            }
            if (best < 0) {
                break;
            }
            features.setRow(count, missed, best);
            features.scaleRow(count, 1 / Math.sqrt(missed.get(best, best)));
            for (int row = 0; row < size; row++) {
                missed.addRow(row, -features.get(count, row), features, count);
            }
            rows[count++] = best;
        }
        features.resize(count, size);
    }

    /** The squared RKHS norm that the function gains with a sample in the support. */
    private static double worth(BlockPosterior block, int row) {
        double sum = 0;
        for (int output = 0; output < block.blockAlpha.rows(); output++) {
            double lost = block.missed.dotRow(row, block.blockAlpha, output);
            sum += lost * lost;
        }
        return sum / block.missed.get(row, row);
    }

    /** With the newcomers' old features A and new features U, {@code M = [M, -M A U^-1; 0, U^-1]}. */
    void admit(AbsorbSolver solver, Block block, BlockPosterior posterior) {
        int held = solver.support.size(), count = features.rows();
        if (count == 0) {
            return;
        }
        gatherColumns(features, pivots);
        gatherColumns(posterior.features, old);
        Triangular.invert(pivots, pivotsInverse);
        columns.setProduct(solver.whitener, mixed.setProduct(old, pivotsInverse));
        solver.whitener.resize(held + count, held + count);
        for (int i = 0; i < held + count; i++) {
            for (int j = 0; j < count; j++) {
                solver.whitener.set(i, held + j, i < held ? -columns.get(i, j) : pivotsInverse.get(i - held, j));
            }
        }
        for (int j = 0; j < count; j++) {
            solver.support.put(held + j, block.inputs, rows[j], block.sources.get(rows[j]));
        }
    }

    private void gatherColumns(Matrix source, Matrix out) {
        out.reshape(source.rows(), features.rows());
        for (int i = 0; i < out.rows(); i++) {
            for (int j = 0; j < out.columns(); j++) {
                out.set(i, j, source.get(i, rows[j]));
            }
        }
    }
}
