package io.gramline.core.model;

import io.gramline.core.calibration.Calibration;
import io.gramline.core.calibration.ErrorSpread;
import io.gramline.core.feature.LabelCoding;
import io.gramline.core.feature.LabelScale;
import io.gramline.core.linalg.Matrix;
import java.util.List;

/**
 * Turns coded forecasts into predictions. Forecasts with and without the short-term correction err differently, so
 * each kind has its own calibration.
 */
public record Readout(LabelCoding labels, Calibration uncorrected, Calibration corrected) {
    public static Readout fresh(LabelCoding labels) {
        return new Readout(labels, Calibration.fresh(labels), Calibration.fresh(labels));
    }

    public Readout copy() {
        return new Readout(labels, uncorrected.copy(), corrected.copy());
    }

    private Calibration calibration(double correctionWeight) {
        return correctionWeight > 0.5 ? corrected : uncorrected;
    }

    /** A regression's outputs, or the probabilities of the first {@code classes} classes. */
    public double[] values(Matrix forecasts, int row, double correctionWeight, int classes) {
        if (labels.classifies()) {
            return calibration(correctionWeight).sharpness().probabilities(forecasts, row, classes);
        }
        double[] values = new double[forecasts.columns()];
        for (int output = 0; output < values.length; output++) {
            LabelScale scale = labels.scales().get(output);
            ErrorSpread spread = calibration(correctionWeight).spreads().get(output);
            double forecast = forecasts.get(row, output);
            double deviation = scale.vertex() == 0 ? 0 : spread.standardDeviation(forecast, spread.typicalVariance());
            values[output] = scale.decode(forecast, deviation * deviation);
        }
        return values;
    }

    /** A regression's intervals around its values that hold this share of labels, given the solver's relative variance. */
    public List<Interval> intervals(
            double[] values, Matrix forecasts, int row, double correctionWeight, double variance, double level) {
        List<ErrorSpread> spreads = calibration(correctionWeight).spreads();

        Interval[] intervals = new Interval[spreads.size()];
        for (int output = 0; output < intervals.length; output++) {
            double forecast = forecasts.get(row, output);
            double deviation = spreads.get(output).standardDeviation(forecast, variance);
            LabelScale scale = labels.scales().get(output);
            double reach = deviation * spreads.get(output).width(level);
            intervals[output] = new Interval(
                    Math.min(Double.MAX_VALUE, deviation * scale.unitAt(forecast)),
                    Math.min(values[output], scale.decode(forecast - reach, 0)),
                    Math.max(values[output], scale.decode(forecast + reach, 0)));
        }
        return List.of(intervals);
    }

    /** The mean of a regression's recent relative variances. */
    public double typicalVariance() {
        return uncorrected.spreads().get(0).typicalVariance();
    }
}
