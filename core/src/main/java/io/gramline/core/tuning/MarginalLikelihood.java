package io.gramline.core.tuning;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.SymmetricMatrix;
import io.gramline.core.linalg.Tiles;
import io.gramline.core.linalg.Triangular;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The gradient of a Gaussian process's negative log marginal likelihood on one batch, under the Matern kernel, with
 * the signal's size at its best value. Forgetting is a factor {@code exp(-rate |t - t'|)} on the kernel.
 */
final class MarginalLikelihood {
    private static final int BLOCK = 32;

    /** With respect to each point, then to the logs of lambda, the rate and the kernel's fine share. */
    final Matrix byPoint = new Matrix();

    double byLogLambda, byLogRate, byLogShare;

    private final Tiles tiles = new Tiles();
    private final Matrix gram = new Matrix(), fineGram = new Matrix(), slopes = new Matrix(), fineSlopes = new Matrix();
    private final Matrix gaps = new Matrix(),
            fades = new Matrix(),
            byGram = new Matrix(),
            half = new Matrix(),
            pull = new Matrix();
    private final Matrix cross = new Matrix(), solved = new Matrix(), schur = new Matrix(), schurInverse = new Matrix();
    private final Matrix border = new Matrix(), update = new Matrix(), alpha = new Matrix(), alphaRows = new Matrix();
    private final SymmetricMatrix inverse = new SymmetricMatrix();

    /** The points, their times (one column) and their labels each have a row for each sample. */
    void evaluate(Matrix points, Matrix times, Matrix labels, double lambda, double rate, double share, boolean bias) {
        int size = points.rows(),
                outputs = labels.columns(),
                width = share > 0 ? points.columns() / 2 : points.columns();
        tiles.set(points);
        matern(gram.setSquaredDistances(points, tiles, 0, width), slopes, bias ? 1 : 0);
        if (share > 0) {
            matern(fineGram.setSquaredDistances(points, tiles, width, 2 * width), fineSlopes, 0);
            gram.addScaled(share, fineGram);
        }
        if (rate > 0) {
            fades.setTo(gaps.setManhattanDistances(times, tiles.set(times), 0, 1))
                    .decay(rate, 0, 0);
            gram.multiplyEntries(fades);
        }
        invert(lambda);

        // dL/dK = outputs / 2 (P - size alpha alpha' / y'alpha)
        inverse.multiply(labels, alpha);
        double fit = 1e-300;
        for (int i = 0; i < size; i++) {
            fit += alpha.dotRow(i, labels, i);
        }
        inverse.update(outputs / 2.0, -outputs / 2.0 * size / fit, alphaRows.setTranspose(alpha), alphaRows);
        inverse.toFull(byGram);
        byLogLambda = 0;
        for (int i = 0; i < size; i++) {
            byLogLambda += lambda * byGram.get(i, i);
        }
        if (rate > 0) {
            byLogRate = -rate * sumOfProducts(byGram, gram.multiplyEntries(gaps));
            byGram.multiplyEntries(fades);
        }
        byPoint.reshape(size, points.columns());
        pullOnPoints(points, 0, width, slopes, 1);
        if (share > 0) {
            byLogShare = share * sumOfProducts(byGram, fineGram);
            pullOnPoints(points, width, width, fineSlopes, share);
        }
    }

    /** Turns squared distances into kernel values, and sets the slopes to {@code exp(-r)}. */
    private static void matern(Matrix squares, Matrix slopes, double offset) {
        slopes.setTo(squares.squareRoot()).decay(Math.sqrt(3), 0, 0);
        squares.decay(Math.sqrt(3), 1, offset);
    }

    private static double sumOfProducts(Matrix a, Matrix b) {
        double sum = 0;
        for (int i = 0; i < a.rows(); i++) {
            sum += a.dotRow(i, b, i);
        }
        return sum;
    }

    /** The kernel's slope in the squared distance is {@code -3/2 exp(-r)}, and each pair counts twice. */
    private void pullOnPoints(Matrix points, int first, int width, Matrix componentSlopes, double share) {
        int size = points.rows();
        for (int i = 0; i < size; i++) {
            componentSlopes.set(i, i, 0);
            componentSlopes.set(i, i, -byGram.dotRow(i, componentSlopes, i));
        }
        double[] diagonal = IntStream.range(0, size)
                .mapToDouble(i -> componentSlopes.get(i, i))
                .toArray();
        componentSlopes.multiplyEntries(byGram);
        for (int i = 0; i < size; i++) {
            componentSlopes.set(i, i, diagonal[i]);
        }
        pull.setProduct(componentSlopes, half.setPart(points, 0, size, first, width));
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < width; j++) {
                byPoint.set(i, first + j, 6 * share * pull.get(i, j));
            }
        }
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
