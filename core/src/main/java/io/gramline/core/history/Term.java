package io.gramline.core.history;

import io.gramline.core.feature.Spread;
import io.gramline.core.linalg.Matrix;
import java.util.function.IntFunction;

/**
 * One input of the correction: something about the present row, less the mean of something about earlier samples.
 *
 * @param index the output, or for a feature the encoded column
 * @param nearest how many samples back the mean starts; 0 if there is none
 * @param farthest how many samples back it ends
 */
public record Term(Kind kind, int index, int nearest, int farthest) {
    /** Keeps one wild value from swamping a mean. */
    private static final double LARGEST = 500;

    public enum Kind {
        /** The first regressor's earlier errors. */
        ERROR,
        /** Its present forecast, less earlier labels. */
        FORECAST,
        /** A feature, less its earlier values. */
        FEATURE
    }

    double present(Matrix features, Matrix forecasts, int row) {
        return switch (kind) {
            case ERROR -> 0;
            case FORECAST -> forecasts.get(row, index);
            case FEATURE -> Spread.clamp(features.get(row, index), -LARGEST, LARGEST);
        };
    }

    double remembered(Matrix features, Matrix forecasts, Matrix labels, int row) {
        return switch (kind) {
            case ERROR -> forecasts.get(row, index) - labels.get(row, index);
            case FORECAST -> labels.get(row, index);
            case FEATURE -> present(features, forecasts, row);
        };
    }

    public String describe(IntFunction<String> columnNames, boolean severalOutputs) {
        String output = severalOutputs ? " " + index : "";
        String span = nearest == farthest ? "[-" + nearest + "]" : "[-" + farthest + "..-" + nearest + "]";
        return switch (kind) {
            case ERROR -> "error" + output + span;
            case FORECAST -> "forecast" + output + (nearest == 0 ? "" : " - label" + output + span);
            case FEATURE -> columnNames.apply(index) + (nearest == 0 ? "" : " - " + columnNames.apply(index) + span);
        };
    }
}
