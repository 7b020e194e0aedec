package io.gramline.core.calibration;

/** A function that is linear between its values at 0, 1, 2 and so on. */
final class Knots {
    interface Share {
        void take(int knot, double weight);
    }

    private Knots() {}

    static double at(double[] values, double position) {
        int below = Math.min((int) position, values.length - 2);
        return values[below] + (position - below) * (values[below + 1] - values[below]);
    }

    /** Shares a position out between the two knots around it. */
    static void share(double position, int knots, Share share) {
        int below = Math.min((int) position, knots - 2);
        share.take(below, below + 1 - position);
        share.take(below + 1, position - below);
    }
}
