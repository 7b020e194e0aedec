package io.gramline.core.feature;

/**
 * A rising, piecewise linear function of one column, which gives its ranges their own length scales: a logarithm for
 * a skewed column, a step for a threshold. Beyond the knots it goes on straight. Never changed.
 *
 * @param knots rising; fewer than two leave the column as it is
 * @param values the function at each knot
 */
public record Warp(double[] knots, double[] values) {
    public static final Warp NONE = new Warp(new double[0], new double[0]);

    /** The piece that a value falls in, from 0. */
    public int piece(double value) {
        int piece = 0;
        for (int knot = 1; knot < knots.length - 1; knot++) {
            piece += value >= knots[knot] ? 1 : 0;
        }
        return piece;
    }

    public double slope(int piece) {
        return (values[piece + 1] - values[piece]) / (knots[piece + 1] - knots[piece]);
    }

    public double apply(double value) {
        if (knots.length < 2) {
            return value;
        }
        int piece = piece(value);
        return values[piece] + (value - knots[piece]) * slope(piece);
    }
}
