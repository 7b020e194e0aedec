package io.gramline.core.history;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.regressor.Fit;
import io.gramline.core.sample.Row;

/** The correction for the stream's next row. Never changed, and safe to share. */
public record Correction(History history, Gate gate, Fit fit) {
    private static final ThreadLocal<Matrix> SHIFTS = ThreadLocal.withInitial(Matrix::new);

    /**
     * Corrects the first regressor's forecasts in place.
     *
     * @param features the rows, encoded
     * @param weights set to the share of the correction that each row got
     */
    public void apply(Matrix features, Matrix forecasts, double[] weights) {
        Matrix shifts = fit.at(
                features.rows(), row -> Row.positional(history.inputs(features, forecasts, row), null), SHIFTS.get());
        for (int row = 0; row < features.rows(); row++) {
            weights[row] = gate.weight(history.lastRow(), features, row);
            forecasts.addRow(row, weights[row], shifts, row);
        }
    }
}
