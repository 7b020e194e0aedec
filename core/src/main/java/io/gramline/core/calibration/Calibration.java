package io.gramline.core.calibration;

import io.gramline.core.feature.LabelCoding;
import io.gramline.core.linalg.Matrix;
import java.util.List;
import java.util.stream.Stream;

/** A regression's spread for each output, or a classifier's sharpness. Changes in place. */
public record Calibration(List<ErrorSpread> spreads, Sharpness sharpness) {
    public static Calibration fresh(LabelCoding labels) {
        return new Calibration(
                Stream.generate(ErrorSpread::new).limit(labels.scales().size()).toList(), new Sharpness());
    }

    /** Takes note of one row's coded forecasts, made when this many classes were known. */
    public void observe(Matrix forecasts, int row, double variance, int classes, LabelCoding labels, double[] label) {
        if (labels.classifies()) {
            sharpness.observe(forecasts, row, classes, (int) label[0]);
        }
        for (int output = 0; output < spreads.size(); output++) {
            spreads.get(output)
                    .observe(
                            forecasts.get(row, output),
                            variance,
                            labels.scales().get(output).encode(label[output]));
        }
    }

    public Calibration copy() {
        return new Calibration(
                spreads.stream()
                        .map(spread -> ErrorSpread.fromNumbers(spread.toNumbers()))
                        .toList(),
                Sharpness.fromNumbers(sharpness.toNumbers()));
    }
}
