package io.gramline.core.calibration;

import io.gramline.core.feature.Spread;
import io.gramline.core.linalg.Matrix;

/**
 * Turns class scores into probabilities by {@code softmax(sharpness * scores)}. The sharpness follows the log loss of
 * recent samples by Newton steps.
 */
public final class Sharpness {
    private static final double MEMORY = 1 - 1.0 / 500;
    private static final double LEAST_CURVATURE = 0.25;
    private static final double LEAST = 0.05, MOST = 200;

    private double sharpness = 3;
    private double curvature;

    /** Probabilities of the first {@code classes} classes. */
    public double[] probabilities(Matrix scores, int row, int classes) {
        double highest = Double.NEGATIVE_INFINITY, sum = 0;
        for (int i = 0; i < classes; i++) {
            highest = Math.max(highest, scores.get(row, i));
        }
        double[] probabilities = new double[classes];
        for (int i = 0; i < classes; i++) {
            probabilities[i] = Math.exp(sharpness * (scores.get(row, i) - highest));
            sum += probabilities[i];
        }
        for (int i = 0; i < classes; i++) {
            probabilities[i] /= sum;
        }
        return probabilities;
    }

    void observe(Matrix scores, int row, int classes, int actual) {
        if (actual >= classes) {
            return;
        }
        double[] probabilities = probabilities(scores, row, classes);
        double mean = 0, square = 0;
        for (int i = 0; i < classes; i++) {
            double gap = Spread.clamp(scores.get(row, i) - scores.get(row, actual), -4, 4);
            mean += probabilities[i] * gap;
            square += probabilities[i] * gap * gap;
        }
        curvature = MEMORY * curvature + square - mean * mean;
        sharpness = Spread.clamp(sharpness - mean / (curvature + LEAST_CURVATURE), LEAST, MOST);
    }

    /** The stored form. */
    public double[] toNumbers() {
        return new double[] {sharpness, curvature};
    }

    public static Sharpness fromNumbers(double[] numbers) {
        Sharpness restored = new Sharpness();
        restored.sharpness = numbers[0];
        restored.curvature = numbers[1];
        return restored;
    }
}
