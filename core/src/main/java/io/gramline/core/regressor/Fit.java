package io.gramline.core.regressor;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.sample.Row;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The function {@code level + sum of alpha_i k(x_i, x)}, on coded labels. Never changed, and safe to share.
 *
 * @param alpha a row for each output, a column for each support point
 */
public record Fit(Basis basis, Matrix alpha, double[] level) {
    private static final ThreadLocal<Matrix[]> SCRATCH =
            ThreadLocal.withInitial(() -> new Matrix[] {new Matrix(), new Matrix()});

    /** Sets {@code out} to a row of outputs for each row. */
    public Matrix at(int count, IntFunction<Row> rows, Matrix out) {
        return at(basis.recipe().embed(count, rows, SCRATCH.get()[0]), out);
    }

    /** The same for points that are already embedded. */
    public Matrix at(Matrix points, Matrix out) {
        Matrix kernelRows = basis.kernelRows(points, SCRATCH.get()[1]);
        out.reshape(points.rows(), level.length);
        for (int i = 0; i < points.rows(); i++) {
            for (int output = 0; output < level.length; output++) {
                out.set(i, output, level[output] + kernelRows.dotRow(i, alpha, output));
            }
        }
        return out;
    }

    /** The square root of {@code alpha' K alpha}, summed over the outputs. */
    public double rkhsNorm() {
        Matrix points = basis.points().toRows();
        Matrix point = new Matrix(1, points.columns()), value = new Matrix();
        double square = 0;
        for (int i = 0; i < basis.size(); i++) {
            point.setRow(0, points, i);
            at(point, value);
            for (int output = 0; output < level.length; output++) {
                square += alpha.get(output, i) * (value.get(0, output) - level[output]);
            }
        }
        return Math.sqrt(Math.max(0, square));
    }

    /**
     * Each feature's share of how much the function moves when that feature alone takes another support point's
     * value. The shares sum to 1, or are all 0 for a constant function.
     */
    public double[] relevance() {
        int features = basis.recipe().encoder().codings().size();
        int count = Math.min(basis.size(), Math.max(8, 1024 / Math.max(16, features)));
        List<Row> rows = IntStream.range(0, count)
                .mapToObj(i -> basis.sources().get(i * basis.size() / count).row())
                .toList();
        Matrix before = at(count, rows::get, new Matrix()), after = new Matrix();
        double[] moves = new double[features];
        for (int feature = 0; feature < features; feature++) {
            int swapped = feature;
            at(count, i -> rows.get(i).withValueOf(rows.get((i + count / 2) % count), swapped), after);
            for (int i = 0; i < count; i++) {
                after.addRow(i, -1, before, i);
                moves[feature] += after.dotRow(i, after, i);
            }
        }
        double total = Arrays.stream(moves).sum();
        return Arrays.stream(moves)
                .map(move -> total > 0 && Double.isFinite(total) ? move / total : 0)
                .toArray();
    }

    public long heapBytes() {
        return basis.heapBytes() + alpha.heapBytes();
    }
}
