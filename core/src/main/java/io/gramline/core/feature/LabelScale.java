package io.gramline.core.feature;

import java.util.Arrays;

/**
 * Between one output's labels and the solver's: standardised, and if skewed bent by a square root. Counts and prices
 * vary more where they are larger, and their causes multiply; under the root their errors are even and add.
 *
 * @param vertex how many standard deviations below the centre the root starts, or above it if negative; 0 for no bend
 */
public record LabelScale(double center, double scale, double vertex) {
    /** Keeps the square of a coded label finite. */
    private static final double LARGEST = 1e100;

    /** A label that has been constant has no spread, and this share of its size stands in, so that any move shows. */
    private static final double CONSTANT_SCALE = 1e-9;

    /** Fewer equal labels than this say nothing of the spread, and their whole size stands in. */
    private static final int FEWEST_CONSTANT = 8;

    /** This near its vertex the root would grow steep, and goes on straight instead. */
    private static final double MARGIN = 0.05;

    private static final double SKEWED = 0.7;

    static final LabelScale RAW = new LabelScale(0, 1, 0);

    static LabelScale fit(Spread spread, int samples) {
        double size = Math.abs(spread.center()) > 1e-290 ? Math.abs(spread.center()) : 1;
        double standIn = samples < FEWEST_CONSTANT ? size : CONSTANT_SCALE * size;
        return new LabelScale(spread.center(), spread.scale() >= Double.MIN_NORMAL ? spread.scale() : standIn, 0);
    }

    /** This scale, bent if the labels are skewed. They have had their wild values tamed. */
    LabelScale bentFor(double[] labels) {
        double[] sorted = Arrays.stream(labels).map(this::standardise).sorted().toArray();
        double skew = Arrays.stream(sorted)
                .map(value -> value * value * value)
                .average()
                .orElse(0);
        int edge = sorted.length / 200;
        if (Math.abs(skew) < SKEWED) {
            return this;
        }
        return new LabelScale(
                center,
                scale,
                skew > 0
                        ? MARGIN + Math.max(0, -sorted[edge])
                        : -MARGIN - Math.max(0, sorted[sorted.length - 1 - edge]));
    }

    private double standardise(double label) {
        return Spread.rounded(Spread.clamp((label - center) / scale, -LARGEST, LARGEST));
    }

    public double encode(double label) {
        if (center == 0 && scale == 1 && vertex == 0) {
            return Spread.clamp(label, -LARGEST, LARGEST);
        }
        double standardised = standardise(label);
        if (vertex == 0) {
            return standardised;
        }
        double share = 1 + standardised / vertex, least = MARGIN / Math.abs(vertex);
        return 2
                * vertex
                * (share >= least
                        ? Math.sqrt(share) - 1
                        : Math.sqrt(least) - 1 + (share - least) / (2 * Math.sqrt(least)));
    }

    /** The standardised label that a coded one stands for. */
    public double straighten(double coded) {
        if (vertex == 0) {
            return coded;
        }
        double root = 1 + coded / (2 * vertex), slope = slope(coded);
        return vertex * (slope * (2 * root - slope) - 1);
    }

    /** The slope of {@link #straighten}. */
    private double slope(double coded) {
        return vertex == 0 ? 1 : Math.max(1 + coded / (2 * vertex), Math.sqrt(MARGIN / Math.abs(vertex)));
    }

    /** What the bend adds to the mean of standardised labels whose coded errors have this variance. */
    public double lift(double variance) {
        return vertex == 0 ? 0 : variance / (4 * vertex);
    }

    /** The mean of labels whose coded values lie around a forecast with this variance. */
    public double decode(double coded, double variance) {
        return Spread.clamp(center + scale * (straighten(coded) + lift(variance)), -Double.MAX_VALUE, Double.MAX_VALUE);
    }

    /** How far the label moves for each coded unit, near a forecast. */
    public double unitAt(double coded) {
        return Math.min(Double.MAX_VALUE, scale * slope(coded));
    }
}
