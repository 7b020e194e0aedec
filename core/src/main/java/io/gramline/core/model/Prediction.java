package io.gramline.core.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer for one row.
 *
 * @param values a regression's outputs, or the probability of each class; do not change the array
 * @param classes empty for a regression
 * @param intervals one for each output of a regression, if asked for
 * @param unknownFeatures features of the row that the model could not use
 */
public record Prediction(
        double[] values, List<String> classes, List<Interval> intervals, List<String> unknownFeatures) {
    /** What stands for a stream's first row, which nothing came before. */
    public static final Prediction UNKNOWN = new Prediction(new double[0], List.of(), List.of(), List.of());

    public boolean isKnown() {
        return values.length > 0;
    }

    /** The first output, or the probability of the most probable class. */
    public double value() {
        return isKnown() ? values[best()] : Double.NaN;
    }

    /** The most probable class; null for a regression. */
    public @Nullable String label() {
        return classes.isEmpty() ? null : classes.get(best());
    }

    /** The index of the most probable class; 0 for a regression. */
    public int best() {
        int best = 0;
        for (int i = 1; i < classes.size(); i++) {
            best = values[i] > values[best] ? i : best;
        }
        return best;
    }

    public Map<String, Double> probabilities() {
        Map<String, Double> probabilities = new LinkedHashMap<>();
        for (int i = 0; i < classes.size(); i++) {
            probabilities.put(classes.get(i), values[i]);
        }
        return probabilities;
    }
}
