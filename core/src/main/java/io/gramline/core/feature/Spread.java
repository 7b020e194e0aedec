package io.gramline.core.feature;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Where a column's numbers lie, measured so that a few wild ones do not count.
 *
 * @param center NaN if there are no numbers
 * @param scale 0 if they are as good as constant
 * @param low below it a number is wild
 * @param high above it a number is wild
 */
public record Spread(double center, double scale, double low, double high) {
    /** Leaves room to subtract any two numbers. */
    public static final double LARGEST = 1e300;

    private static final int NUMBERS_PER_TRIMMED = 200;
    private static final int FEWEST_TO_TRIM = 5;

    /** NaNs are left out. */
    public static Spread of(int count, IntToDoubleFunction number) {
        double[] sorted = IntStream.range(0, count)
                .mapToDouble(number)
                .filter(value -> !Double.isNaN(value))
                .map(value -> clamp(value, -LARGEST, LARGEST))
                .sorted()
                .toArray();
        int n = sorted.length;
        if (n == 0) {
            return new Spread(Double.NaN, 0, 0, 0);
        }
        int trimmed = n < FEWEST_TO_TRIM ? 0 : Math.max(1, n / NUMBERS_PER_TRIMMED);
        double first = sorted[trimmed], last = sorted[n - 1 - trimmed];
        double range = last > first ? last - first : usualSpike(sorted, first);
        if (range < Double.MIN_NORMAL) {
            return new Spread(first, 0, first, first);
        }
        double low = first - range, high = last + range, sum = 0, squares = 0;
        for (double value : sorted) {
            double unit = (clamp(value, low, high) - first) / range;
            sum += unit;
            squares += unit * unit;
        }
        double mean = sum / n;
        return new Spread(first + range * mean, range * Math.sqrt(squares / n - mean * mean), low, high);
    }

    /** The median distance of the few numbers that differ from all the rest; one alone is taken for a glitch. */
    private static double usualSpike(double[] numbers, double usual) {
        double[] spikes = Arrays.stream(numbers)
                .filter(value -> value != usual)
                .map(value -> Math.abs(value - usual))
                .sorted()
                .toArray();
        return spikes.length < 2 ? 0 : spikes[(spikes.length - 1) / 2];
    }

    public static double clamp(double value, double low, double high) {
        return value < low ? low : value > high ? high : value;
    }

    /**
     * Rounds a standardised number to about a millionth. A column that is shifted or rescaled then gives the very same
     * numbers, and so the same model; otherwise rounding errors would send the tuner another way.
     */
    static double rounded(double standardised) {
        return Math.rint(standardised * 0x1p20) * 0x1p-20;
    }

    public double tame(double value) {
        return clamp(value, low, high);
    }
}
