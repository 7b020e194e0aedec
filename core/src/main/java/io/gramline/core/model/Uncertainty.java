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
    private static final ThreadLocal<Matrix[]> SCRATCH =
            ThreadLocal.withInitial(() -> Stream.generate(Matrix::new).limit(3).toArray(Matrix[]::new));

    /** Sets each arranged row's variance, as a multiple of the typical one. */
    void variances(int count, Row[] rows, double[] out) {
        Matrix[] scratch = SCRATCH.get();
        Recipe recipe = basis.recipe();
        Matrix points = recipe.embed(count, i -> rows[i], scratch[0]);
        Matrix kernelRows = basis.kernelRows(points, scratch[1]);
        Matrix solved = precision.multiplyRows(kernelRows, scratch[2]);
        for (int i = 0; i < count; i++) {
            double unexplained =
                    recipe.kernel().ofSquaredNorm(points.dotRow(i, points, i)) - kernelRows.dotRow(i, solved, i);
            out[i] = (recipe.solver().lambda() + (unexplained > 0 ? unexplained : 0)) / typicalVariance;
        }
    }

    /** {@code lambda + k(x, x) - k' P k} for a row in the model's feature order. */
    public double variance(Row row) {
        double[] relative = new double[1];
        variances(1, new Row[] {row}, relative);
        return relative[0] * typicalVariance;
    }

    public long heapBytes() {
        return basis.heapBytes() + precision.heapBytes();
    }
}
