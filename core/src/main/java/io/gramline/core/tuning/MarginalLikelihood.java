package io.gramline.core.tuning;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.SymmetricMatrix;
import io.gramline.core.linalg.Triangular;
import java.util.Arrays;

/**
 * The Gaussian process's negative log marginal likelihood of one batch under the Matern kernel, with the signal's
 * size at its best value, and the gradient of that. Forgetting is a factor {@code exp(-rate |t - t'|)} on the kernel.
 */
final class MarginalLikelihood {
    private static final int BLOCK = 32;

    /** The gradient with respect to each point. */
    final Matrix byPoint = new Matrix();

    double byLogLambda, byLogRate;
    private final Matrix columns = new Matrix(),
            gram = new Matrix(),
            slopes = new Matrix(),
            gaps = new Matrix(),
            fades = new Matrix();
    private final Matrix cross = new Matrix(), solved = new Matrix(), schur = new Matrix(), schurInverse = new Matrix();
    private final Matrix border = new Matrix(),
            update = new Matrix(),
            alpha = new Matrix(),
            alphaRows = new Matrix(),
            full = new Matrix();
    private final SymmetricMatrix inverse = new SymmetricMatrix();

    /** The points, their times (one column) and their labels each have a row for each sample. */
    void evaluate(Matrix points, Matrix times, Matrix labels, double lambda, double rate, boolean bias) {
        int size = points.rows(), outputs = labels.columns();
        gram.setSquaredDistances(points, columns.setTranspose(points)).squareRoot();
        slopes.setTo(gram).decay(Math.sqrt(3), 0, 0);
        gram.decay(Math.sqrt(3), 1, bias ? 1 : 0);
        fades.setTo(gaps.setManhattanDistances(times, columns.setTranspose(times)))
                .decay(rate, 0, 0);
        gram.multiplyEntries(fades);
        invert(lambda);

        inverse.multiply(labels, alpha);
        double fit = 1e-300;
        for (int i = 0; i < size; i++) {
            fit += alpha.dotRow(i, labels, i);
        }
        // dL/dK = outputs / 2 (P - size / fit alpha alpha')
        inverse.update(outputs / 2.0, -outputs / 2.0 * size / fit, alphaRows.setTranspose(alpha), alphaRows);
        inverse.toFull(full);
        gram.multiplyEntries(gaps);
        byLogLambda = 0;
        byLogRate = 0;
        for (int i = 0; i < size; i++) {
            byLogLambda += lambda * full.get(i, i);
            byLogRate -= rate * full.dotRow(i, gram, i);
        }
        // dk/d(distance^2) = -3/2 exp(-r), and each pair counts twice
        slopes.multiplyEntries(fades);
        for (int i = 0; i < size; i++) {
            slopes.set(i, i, 0);
            double total = full.dotRow(i, slopes, i);
            full.set(i, i, -total);
            slopes.set(i, i, 1);
        }
        byPoint.zero(size, points.columns()).addProduct(6, full.multiplyEntries(slopes), points);
    }

    /** Block inversion, as the solvers do it. */
    private void invert(double lambda) {
        int size = gram.rows();
        double[] floors = new double[BLOCK];
        Arrays.fill(floors, lambda);
        inverse.resize(0);
        for (int held = 0; held < size; held += BLOCK) {
            int added = Math.min(BLOCK, size - held);
            inverse.multiply(cross.setPart(gram, 0, held, held, added), solved);
            schur.setPart(gram, held, added, held, added).addProduct(-1, border.setTranspose(cross), solved);
            for (int i = 0; i < added; i++) {
                schur.add(i, i, lambda);
            }
            Triangular.cholesky(schur, floors);
            solved.resize(held + added, added);
            for (int i = 0; i < added; i++) {
                solved.set(held + i, i, -1);
            }
            update.setTranspose(border.setProduct(solved, Triangular.invert(schur, schurInverse)));
            inverse.resize(held + added);
            inverse.update(1, 1, update, update);
        }
    }
}
