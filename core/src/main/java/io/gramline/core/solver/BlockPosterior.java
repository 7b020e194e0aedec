package io.gramline.core.solver;

import io.gramline.core.kernel.Kernel;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.Tiles;
import io.gramline.core.linalg.Triangular;

/**
 * What one block tells an {@link AbsorbSolver}, and the workspace for it.
 *
 * <p>With the block's features F, its Schur complement is {@code C = K_bb + lambda I + F' (S - I) F}, each entry
 * faded by the time between its two samples. The Cholesky factor of C unrolls the block into rank-one updates in
 * order, and so gives each sample's forecast from those before it.
 */
final class BlockPosterior {
    /** The share of k(x, x) by which the span may seem to explain more than all of a point. */
    private static final double TOLERATED_DRIFT = 1e-6;

    /** A sample with this many times its variance teaches nothing. */
    private static final double IGNORED = 1e6;

    /** The block's Gram matrix, with jitter. */
    final Matrix gram = new Matrix();

    /** F: a column for each sample. */
    final Matrix features = new Matrix();

    /** {@code K_bb - F'F}: what the support's span misses of the block. */
    final Matrix missed = new Matrix();

    /** Each sample's weight as a support point; a row for each output. */
    final Matrix blockAlpha = new Matrix();

    private final Tiles blockTiles = new Tiles();
    private final Matrix cross = new Matrix(), unexplained = new Matrix();
    private final Matrix factor = new Matrix(), factorInverse = new Matrix(), prior = new Matrix();
    private final Matrix targets = new Matrix(), innovation = new Matrix(), small = new Matrix();
    private final Matrix gain = new Matrix(), gainRows = new Matrix();
    private double[] fades = {}, ridges = {};
    private int size;

    void condition(AbsorbSolver solver, Block block, Innovations innovations) {
        complement(solver, block);
        targets.reshape(prior.rows(), size);
        for (int row = 0; row < size; row++) {
            block.variances.set(row, 0, factor.get(row, row) > ridges[row] ? factor.get(row, row) : ridges[row]);
            for (int output = 0; output < prior.rows(); output++) {
                targets.set(
                        output,
                        row,
                        innovations.target(
                                solver.settings.labels(), fades[1], block, row, output, fitted(output, row)));
            }
            observe(solver, block, row);
        }
        solveAlpha();
    }

    /** Conditions on the same targets again, after the solver has changed its coordinates. */
    void recondition(AbsorbSolver solver, Block block) {
        complement(solver, block);
        for (int row = 0; row < size; row++) {
            observe(solver, block, row);
        }
        solveAlpha();
    }

    private void observe(AbsorbSolver solver, Block block, int row) {
        if (solver.settings.labels() == LabelTreatment.HINGED && Innovations.isBeyondMargin(block, row)) {
            // As in AROW (Crammer et al. 2009), such a sample must not make the solver surer either.
            factor.set(row, row, IGNORED * block.variances.get(row, 0));
        }
        Triangular.eliminate(factor, row, ridges[row]);
        for (int output = 0; output < prior.rows(); output++) {
            innovation.set(output, row, (targets.get(output, row) - fitted(output, row)) / factor.get(row, row));
        }
    }

    private void complement(AbsorbSolver solver, Block block) {
        size = block.size();
        if (fades.length < size + 2) {
            fades = new double[size + 2];
            ridges = new double[size];
        }
        fades[0] = 1;
        fades[1] = solver.settings.fade();
        for (int i = 2; i <= size; i++) {
            fades[i] = fades[i - 1] * fades[1];
        }
        Kernel kernel = solver.settings.kernel();
        kernel.between(block.inputs, blockTiles.set(block.inputs), gram);
        for (int i = 0; i < size; i++) {
            // The jitter is taken out of the ridge, so the two add up to lambda. Any less breaks the factorisation.
            double jitter = AbsorbSolver.JITTER * gram.get(i, i);
            gram.add(i, i, jitter);
            ridges[i] = Math.max(solver.settings.lambda() - jitter, 9 * jitter);
        }
        features.setTransposedProduct(solver.whitener, kernel.between(solver.support.points(), blockTiles, cross));
        solver.covariance.multiply(features, unexplained);
        for (int i = 0; i < features.rows(); i++) {
            unexplained.addRow(i, -1, features, i);
        }
        factor.setTransposedProduct(features, unexplained);
        missed.setTransposedProduct(features, features);
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double joint = gram.get(i, j) * fades[Math.abs(i - j)] + factor.get(i, j) * fades[i + 1] * fades[j + 1];
                factor.set(i, j, i == j ? joint + ridges[i] : joint);
                missed.set(i, j, gram.get(i, j) - missed.get(i, j));
            }
        }

        prior.setProduct(solver.weights, features);
        innovation.reshape(prior.rows(), size);
    }

    private double fitted(int output, int row) {
        double fitted = fades[row + 1] * prior.get(output, row);
        for (int earlier = 0; earlier < row; earlier++) {
            fitted += factor.get(earlier, row) * innovation.get(output, earlier);
        }
        return fitted;
    }

    private void solveAlpha() {
        Triangular.invert(factor, factorInverse);
        blockAlpha.reshape(prior.rows(), size);
        for (int output = 0; output < prior.rows(); output++) {
            for (int row = 0; row < size; row++) {
                blockAlpha.set(output, row, untilEnd(row) * innovation.dotRow(output, factorInverse, row));
            }
        }
    }

    private double untilEnd(int row) {
        return fades[size - 1 - row];
    }

    /** Whether rounding has worn the whitener down: no span can explain more than all of a point. */
    boolean showsDrift() {
        for (int i = 0; i < size; i++) {
            if (!(missed.get(i, i) >= -TOLERATED_DRIFT * gram.get(i, i))) {
                return true;
            }
        }
        return false;
    }

    /** Alpha over the support and then the block, as it stands for the sample after the block. */
    Matrix nextAlpha(AbsorbSolver solver) {
        int held = solver.support.size();
        Matrix alpha = new Matrix(prior.rows(), held + size);
        small.reshape(1, size);
        gainRows.reshape(1, held);
        for (int output = 0; output < prior.rows(); output++) {
            for (int row = 0; row < size; row++) {
                small.set(0, row, fades[row + 1] * innovation.dotRow(output, factorInverse, row));
                alpha.set(output, held + row, blockAlpha.get(output, row));
            }
            for (int i = 0; i < held; i++) {
                gainRows.set(0, i, fades[size] * (solver.weights.get(output, i) + small.dotRow(0, unexplained, i)));
            }
            for (int i = 0; i < held; i++) {
                alpha.set(output, i, gainRows.dotRow(0, solver.whitener, i));
            }
            alpha.scaleRow(output, fades[1]);
        }
        return alpha;
    }

    /**
     * {@code w = fade^b w + G innovation} and {@code S = fade^2b S + (1 - fade^2b) I - G G'}, where G is the
     * covariance of the weights with the block's innovations.
     *
     * @param newFeatures the block's features on coordinates that were just added, a row each
     */
    void applyTo(AbsorbSolver solver, Matrix newFeatures) {
        int held = features.rows(), all = held + newFeatures.rows();
        cross.reshape(all, size);
        for (int i = 0; i < all; i++) {
            for (int row = 0; row < size; row++) {
                cross.set(
                        i,
                        row,
                        i < held
                                ? untilEnd(row) * features.get(i, row)
                                        + fades[row + 1] * fades[size] * unexplained.get(i, row)
                                : untilEnd(row) * newFeatures.get(i - held, row));
            }
        }
        gainRows.setTranspose(gain.setProduct(cross, factorInverse));
        solver.weights.resize(prior.rows(), all);
        for (int output = 0; output < prior.rows(); output++) {
            solver.weights.scaleRow(output, fades[size]);
        }
        solver.weights.addProduct(1, innovation, gainRows);
        double keep = fades[size] * fades[size];
        solver.covariance.resize(all);
        solver.covariance.update(keep, -1, gainRows, gainRows);
        solver.covariance.addToDiagonal(0, held, 1 - keep);
        solver.covariance.addToDiagonal(held, all, 1);
    }
}
