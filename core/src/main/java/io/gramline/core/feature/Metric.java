package io.gramline.core.feature;

import io.gramline.core.linalg.Matrix;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The linear map under which a kernel measures standardised rows: {@code (x mixing) * weights}. Never changed.
 *
 * @param weights the inverse of each column's length scale
 * @param mixing square, with ones on its diagonal; null for none
 */
public record Metric(double[] weights, @Nullable Matrix mixing) {
    public static Metric uniform(int width) {
        double[] ones = new double[width];
        Arrays.fill(ones, 1);
        return new Metric(ones, null);
    }

    public Matrix apply(Matrix rows, Matrix out) {
        if (mixing == null) {
            out.setTo(rows);
        } else {
            out.setProduct(rows, mixing);
        }
        for (int i = 0; i < out.rows(); i++) {
            for (int j = 0; j < weights.length; j++) {
                out.set(i, j, out.get(i, j) * weights[j]);
            }
        }
        return out;
    }
}
