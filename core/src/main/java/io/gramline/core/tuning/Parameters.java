package io.gramline.core.tuning;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A group of numbers that Adam moves down their gradient together. */
final class Parameters {
    private static final double MOMENTUM = 0.8, MEMORY = 0.95;
    final double[] values, gradient;
    private final double[] momentum, meanSquare;
    private final double stepSize;

    Parameters(int count, IntToDoubleFunction start, double stepSize) {
        values = IntStream.range(0, count).mapToDouble(start).toArray();
        gradient = new double[count];
        momentum = new double[count];
        meanSquare = new double[count];
        this.stepSize = stepSize;
    }

    /** Adds the pull of a normal prior whose precision is {@code strength}. */
    void pullTowards(double center, double strength) {
        for (int i = 0; i < values.length; i++) {
            gradient[i] += strength * (values[i] - center);
        }
    }

    /** Takes step number {@code step}, from 1, and clears the gradient. The second half of the steps slows to a stop. */
    void descend(int step, int steps) {
        double pace = stepSize
                * Math.min(1, 2.0 * (steps + 1 - step) / steps)
                * Math.sqrt(1 - Math.pow(MEMORY, step))
                / (1 - Math.pow(MOMENTUM, step));
        for (int i = 0; i < values.length; i++) {
            double slope = Double.isFinite(gradient[i] * gradient[i]) ? gradient[i] : 0;
            momentum[i] += (1 - MOMENTUM) * (slope - momentum[i]);
            meanSquare[i] += (1 - MEMORY) * (slope * slope - meanSquare[i]);
            values[i] -= pace * momentum[i] / (Math.sqrt(meanSquare[i]) + 1e-3);
            gradient[i] = 0;
        }
    }

    double[] exponentials(double factor) {
        return Arrays.stream(values).map(value -> factor * Math.exp(value)).toArray();
    }
}
