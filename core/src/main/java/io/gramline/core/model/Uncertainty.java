package io.gramline.core.model;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.SymmetricMatrix;
import io.gramline.core.regressor.Basis;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.sample.Row;
import java.util.stream.Stream;

/**
 * How far each row is from what a model has seen: the N by N part that intervals need. It is complete in itself, so
 * it serves later versions of the model too. Never changed, and safe to share.
 *
 * @param precision the P of {@code lambda + k(x, x) - k' P k}
 * @param typicalVariance the mean of that over recent samples
 */
public record Uncertainty(Basis basis, SymmetricMatrix precision, double typicalVariance) {
    /** In standard deviations: the samples that the errors were measured on have had as much taken off. */
    private static final double USUAL_TAMING = 3;

    private static final ThreadLocal<Matrix[]> SCRATCH =
            ThreadLocal.withInitial(() -> Stream.generate(Matrix::new).limit(3).toArray(Matrix[]::new));

    /** Sets each arranged row's variance, as a multiple of the typical one. */
    public void variances(int count, Row[] rows, double[] out) {
        Matrix[] scratch = SCRATCH.get();
        Recipe recipe = basis.recipe();
        Matrix points = recipe.embed(count, i -> rows[i], scratch[0]);
        Matrix kernelRows = basis.kernelRows(points, scratch[1]);
        precision.quadraticForms(kernelRows, out);
        for (int i = 0; i < count; i++) {
            double prior = recipe.kernel().ofSquaredNorm(points.dotRow(i, points, i));
            double unexplained = prior - out[i] * Math.exp(-hiddenSquaredDistance(rows[i], scratch[2]));
            out[i] = (recipe.solver().lambda() + (unexplained > 0 ? unexplained : 0)) / typicalVariance;
        }
    }

    /** How much farther out a row is than the kernel sees, since its far values were tamed. */
    private double hiddenSquaredDistance(Row row, Matrix standardised) {
        Recipe recipe = basis.recipe();
        recipe.encoder().encode(row, standardised.reshape(1, recipe.encoder().width()), 0);
        double sum = 0;
        for (int column = 0; column < standardised.columns(); column++) {
            double value = standardised.get(0, column);
            double hidden = Math.abs(value - recipe.taming().apply(value)) - USUAL_TAMING;
            sum += hidden > 0
                    ? Math.pow(
                            hidden
                                    * recipe.metric().weights()[column]
                                    / recipe.kernel().sigma(),
                            2)
                    : 0;
        }
        return sum;
    }

    public long heapBytes() {
        return basis.heapBytes() + precision.heapBytes();
    }
}
