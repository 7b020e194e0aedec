package io.gramline.core.calibration;

import io.gramline.core.feature.Spread;
import io.gramline.core.linalg.Matrix;
import java.nio.DoubleBuffer;

/**
 * Turns class scores into probabilities by {@code softmax(sharpness * scores)}, and then shifts the winner's log odds
 * by what recent winners with about those odds deserved. Both follow the log loss by Newton steps.
 */
public final class Sharpness {
    private static final double MEMORY = 1 - 1.0 / 500;
    private static final double LEAST_CURVATURE = 0.25, LEAST_SHIFT_CURVATURE = 8;
    private static final double LEAST = 0.05, MOST = 200;

    /** There is a shift at each whole log odds from the lowest on. */
    private static final int LOWEST_ODDS = -2, KNOTS = 9;

    private double sharpness = 3;
    private double curvature;
    private final double[] shifts = new double[KNOTS], shiftCurvatures = new double[KNOTS];

    /** Probabilities of the first {@code classes} classes. */
    public double[] probabilities(Matrix scores, int row, int classes) {
        double[] probabilities = softmax(scores, row, classes);
        int winner = winner(probabilities);
        double runnerUp = 0;
        for (int i = 0; i < classes; i++) {
            runnerUp = i == winner ? runnerUp : Math.max(runnerUp, probabilities[i]);
        }
        double before = probabilities[winner];
        double after =
                Math.max(Math.min(before, runnerUp * (1 + 1e-9)), before * Math.exp(Knots.at(shifts, knot(before))));
        probabilities[winner] = after;
        for (int i = 0; i < classes; i++) {
            probabilities[i] /= 1 - before + after;
        }
        return probabilities;
    }

    private double[] softmax(Matrix scores, int row, int classes) {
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

    private static int winner(double[] probabilities) {
        int winner = 0;
        for (int i = 1; i < probabilities.length; i++) {
            winner = probabilities[i] > probabilities[winner] ? i : winner;
        }
        return winner;
    }

    private static double knot(double probability) {
        return Spread.clamp(Math.log(probability / (1 - probability)) - LOWEST_ODDS, 0, KNOTS - 1);
    }

    void observe(Matrix scores, int row, int classes, int actual) {
        if (actual >= classes) {
            return;
        }
        double[] probabilities = softmax(scores, row, classes);
        int winner = winner(probabilities);
        double top = probabilities[winner], position = knot(top), shifted = top * Math.exp(Knots.at(shifts, position));
        double claimed = shifted / (1 - top + shifted);
        Knots.share(position, KNOTS, (knot, weight) -> {
            shiftCurvatures[knot] += weight * (claimed * (1 - claimed) - (1 - MEMORY) * shiftCurvatures[knot]);
            double step =
                    weight * ((winner == actual ? 1 : 0) - claimed) / (shiftCurvatures[knot] + LEAST_SHIFT_CURVATURE);
            shifts[knot] = Spread.clamp(shifts[knot] + step, -5, 5);
        });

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
        return DoubleBuffer.allocate(2 + 2 * KNOTS)
                .put(sharpness)
                .put(curvature)
                .put(shifts)
                .put(shiftCurvatures)
                .array();
    }

    public static Sharpness fromNumbers(double[] numbers) {
        DoubleBuffer in = DoubleBuffer.wrap(numbers);
        Sharpness restored = new Sharpness();
        restored.sharpness = in.get();
        restored.curvature = in.get();
        in.get(restored.shifts).get(restored.shiftCurvatures);
        return restored;
    }
}
