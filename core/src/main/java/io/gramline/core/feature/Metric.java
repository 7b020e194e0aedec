package io.gramline.core.feature;

import io.gramline.core.linalg.Matrix;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The map under which a kernel measures standardised rows: warp each column, mix the columns, and weigh them. With
 * fine weights, a point has a second half for the kernel's second component. Never changed.
 *
 * @param warps one for each column, or none
 * @param mixing square, with ones on its diagonal; null for none
 * @param weights the inverse of each column's length scale
 * @param fineWeights the same for the second half, which is not mixed; or none
 */
public record Metric(List<Warp> warps, @Nullable Matrix mixing, double[] weights, double[] fineWeights) {
    private static final ThreadLocal<Matrix> MIXED = ThreadLocal.withInitial(Matrix::new);

    public static Metric uniform(int width) {
        double[] ones = new double[width];
        Arrays.fill(ones, 1);
        return new Metric(List.of(), null, ones, new double[0]);
    }

    /** The width of the points that it makes. */
    public int width() {
        return weights.length + fineWeights.length;
    }

    /** Overwrites {@code rows} with their warped values. */
    public Matrix apply(Matrix rows, Matrix out) {
        for (int j = 0; j < warps.size(); j++) {
            for (int i = 0; i < rows.rows(); i++) {
                rows.set(i, j, warps.get(j).apply(rows.get(i, j)));
            }
        }
        Matrix mixed = mixing == null ? rows : MIXED.get().setProduct(rows, mixing);
        out.reshape(rows.rows(), width());
        for (int i = 0; i < rows.rows(); i++) {
            for (int j = 0; j < weights.length; j++) {
                out.set(i, j, mixed.get(i, j) * weights[j]);
            }
            for (int j = 0; j < fineWeights.length; j++) {
                out.set(i, weights.length + j, rows.get(i, j) * fineWeights[j]);
            }
        }
        return out;
    }

    public Metric withFineWeightsTimes(double factor) {
        return new Metric(
                warps,
                mixing,
                weights,
                Arrays.stream(fineWeights).map(weight -> weight * factor).toArray());
    }
}
