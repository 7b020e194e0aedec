package io.gramline.core.feature;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Scaling;
import java.util.Arrays;
import java.util.List;

/**
 * Between a user's labels and the solver's. A regression has a centre and a scale for each output. A classifier has
 * neither, and an output for each class that is 1 for that class and 0 for the others.
 */
public record LabelCoding(double[] centers, double[] scales) {
    public static final LabelCoding CLASSES = new LabelCoding(new double[0], new double[0]);

    /** Keeps the square of a coded label finite. */
    private static final double LARGEST = 1e100;

    /** A constant label has no spread, and this share of its size stands in. */
    private static final double CONSTANT_SCALE = 1e-3;

    public static LabelCoding fit(List<Observation> samples, Layout layout) {
        if (layout.classifies()) {
            return CLASSES;
        }
        double[] centers = new double[layout.outputs()], scales = new double[layout.outputs()];
        Arrays.fill(scales, 1);
        for (int output = 0; output < centers.length && layout.settings().scaling() == Scaling.AUTO; output++) {
            Spread spread = spread(samples, output);
            centers[output] = spread.center();
            double scale = spread.scale() > 0 ? spread.scale() : CONSTANT_SCALE * Math.abs(spread.center());
            scales[output] = scale >= Double.MIN_NORMAL ? scale : 1;
        }
        return new LabelCoding(centers, scales);
    }

    public static Spread spread(List<Observation> samples, int output) {
        return Spread.of(samples.size(), i -> samples.get(i).label()[output]);
    }

    public boolean classifies() {
        return centers.length == 0;
    }

    /** How many outputs a solver needs for these samples. */
    public int outputs(List<Observation> samples) {
        int outputs = centers.length;
        for (int i = 0; i < samples.size() && classifies(); i++) {
            outputs = Math.max(outputs, (int) samples.get(i).label()[0] + 1);
        }
        return outputs;
    }

    /** Fills a matrix of zeros with a row for each sample. */
    public Matrix encode(List<Observation> samples, Matrix out) {
        for (int i = 0; i < samples.size(); i++) {
            double[] label = samples.get(i).label();
            if (classifies()) {
                out.set(i, (int) label[0], 1);
            }
            for (int output = 0; output < centers.length; output++) {
                out.set(i, output, encode(output, label[output]));
            }
        }
        return out;
    }

    public double encode(int output, double label) {
        return Spread.clamp((label - centers[output]) / scales[output], -LARGEST, LARGEST);
    }

    public double decode(int output, double coded) {
        return Spread.clamp(centers[output] + scales[output] * coded, -Double.MAX_VALUE, Double.MAX_VALUE);
    }
}
