package io.gramline.core.model;

import io.gramline.core.feature.Encoder;
import io.gramline.core.history.Correction;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.regressor.Fit;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.sample.Row;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The whole learnt function: the main fit, its short-term correction if any, and the way back to the user's units. */
public record Predictor(Fit fit, @Nullable Correction correction, Readout readout) {
    private static final ThreadLocal<Matrix> FEATURES = ThreadLocal.withInitial(Matrix::new);

    /** Sets a row of coded forecasts for each arranged row, and the share of the correction that it got. */
    void forecast(int count, Row[] rows, Matrix forecasts, double[] weights) {
        fit.at(count, i -> rows[i], forecasts);
        if (correction == null) {
            Arrays.fill(weights, 0, count, 0);
            return;
        }
        Matrix features = FEATURES.get().reshape(count, encoder().width());
        for (int i = 0; i < count; i++) {
            encoder().encode(rows[i], features, i);
        }
        correction.apply(features, forecasts, weights);
    }

    Recipe recipe() {
        return fit.basis().recipe();
    }

    Encoder encoder() {
        return recipe().encoder();
    }
}
