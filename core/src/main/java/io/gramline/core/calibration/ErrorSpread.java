package io.gramline.core.calibration;

import io.gramline.core.feature.Spread;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import org.hipparchus.special.Erf;

/**
 * How large one output's errors are. A forecast's variance is the product of the solver's relative variance, a mean
 * square that depends on how high the forecast is, and the volatility of the last few dozen samples.
 *
 * <p>Errors are seldom normal, so the interval's width in standard deviations is learnt as well: at a few levels it
 * widens with each miss and narrows with each hit (Gibbs and Candes 2021), which holds coverage at that level.
 */
public final class ErrorSpread {
    private static final double[] LEVELS = {0.5, 0.8, 0.9, 0.95, 0.99};
    private static final double[] NORMAL_WIDTHS =
            Arrays.stream(LEVELS).map(ErrorSpread::normalWidth).toArray();
    private static final double WIDTH_RATE = 0.03;

    /** Forecasts from this many standard deviations below their mean to as many above have a mean square each. */
    private static final int REACH = 3, KNOTS = 2 * REACH + 1;

    private static final double SLOW_RATE = 1.0 / 300, FAST_RATE = 1.0 / 50;

    /** The most that one squared error counts, as a multiple of what was expected. */
    private static final double LARGEST_SURPRISE = 25;

    /** How many samples the first guess is worth at each knot; until then no error is capped. */
    private static final double PRIOR_SAMPLES = 4;

    private static final double SMALLEST = 1e-200;

    private double count, forecastMean, forecastVariance, typicalVariance = 1, meanSquare = 1, volatility = 1;
    private final double[] knotRatios = new double[KNOTS], knotCounts = new double[KNOTS];
    private final double[] widthRatios = new double[LEVELS.length];

    public ErrorSpread() {
        Arrays.fill(knotRatios, 1);
        Arrays.fill(widthRatios, 1);
    }

    private static double normalWidth(double level) {
        return Math.sqrt(2) * Erf.erfInv(level);
    }

    /** The mean of the solver's recent relative variances. */
    public double typicalVariance() {
        return typicalVariance;
    }

    public double standardDeviation(double forecast, double variance) {
        return Math.sqrt(variance * meanSquare * Knots.at(knotRatios, knot(forecast)) * volatility);
    }

    /** Half the width of the interval that holds this share of labels, in standard deviations. */
    public double width(double level) {
        int next = 0;
        while (next < LEVELS.length - 1 && LEVELS[next] < level) {
            next++;
        }
        if (LEVELS[next] == level) {
            return widthAt(next);
        }
        double normal = normalWidth(level);
        if (next == 0 || level > LEVELS[next]) {
            return widthAt(next) * normal / NORMAL_WIDTHS[next];
        }
        double share = (normal - NORMAL_WIDTHS[next - 1]) / (NORMAL_WIDTHS[next] - NORMAL_WIDTHS[next - 1]);
        return (1 - share) * widthAt(next - 1) + share * widthAt(next);
    }

    private double widthAt(int index) {
        double widest = 0;
        for (int i = 0; i <= index; i++) {
            widest = Math.max(widest, NORMAL_WIDTHS[i] * widthRatios[i]);
        }
        return widest;
    }

    void observe(double forecast, double variance, double label) {
        double error = Math.abs(label - forecast), deviation = standardDeviation(forecast, variance);
        for (int i = 0; i < LEVELS.length; i++) {
            boolean missed = error > NORMAL_WIDTHS[i] * widthRatios[i] * deviation;
            double step = WIDTH_RATE * ((missed ? 1 : 0) - (1 - LEVELS[i]));
            widthRatios[i] = Spread.clamp(widthRatios[i] * (1 + step + step * step / 2), 1e-3, 1e3);
        }
        double square = error * error / variance, knot = knot(forecast);
        if (count >= PRIOR_SAMPLES) {
            square = Math.min(square, LARGEST_SURPRISE * deviation * deviation / variance);
            volatility += FAST_RATE * (square / (meanSquare * Knots.at(knotRatios, knot)) - volatility);
            volatility = Math.max(volatility, 1e-6);
            double ratio = square / meanSquare;
            Knots.share(knot, KNOTS, (index, weight) -> observeAtKnot(index, weight, ratio));
        }
        count++;
        double rate = Math.max(SLOW_RATE, 1 / count);
        meanSquare = Spread.clamp(
                meanSquare + Math.max(SLOW_RATE, 1 / (count + 1)) * (square - meanSquare), SMALLEST, 1 / SMALLEST);
        typicalVariance += rate
                * (Math.min(variance, count == 1 ? variance : LARGEST_SURPRISE * typicalVariance) - typicalVariance);
        double offset = forecast - forecastMean;
        forecastMean += rate * offset;
        forecastVariance = (1 - rate) * (forecastVariance + rate * offset * offset);
    }

    private void observeAtKnot(int knot, double weight, double ratio) {
        knotCounts[knot] += weight;
        double rate = weight * Math.max(2 * SLOW_RATE, 1 / (knotCounts[knot] + 4 * PRIOR_SAMPLES));
        knotRatios[knot] = Math.max(1e-6, knotRatios[knot] + rate * (ratio - knotRatios[knot]));
    }

    private double knot(double forecast) {
        double standardised = forecastVariance > 0 ? (forecast - forecastMean) / Math.sqrt(forecastVariance) : 0;
        return Spread.clamp(standardised + REACH, 0, KNOTS - 1);
    }

    /** The stored form. */
    public double[] toNumbers() {
        return DoubleBuffer.allocate(6 + 2 * KNOTS + LEVELS.length)
                .put(count)
                .put(forecastMean)
                .put(forecastVariance)
                .put(typicalVariance)
                .put(meanSquare)
                .put(volatility)
                .put(knotRatios)
                .put(knotCounts)
                .put(widthRatios)
                .array();
    }

    public static ErrorSpread fromNumbers(double[] numbers) {
        DoubleBuffer in = DoubleBuffer.wrap(numbers);
        ErrorSpread spread = new ErrorSpread();
        spread.count = in.get();
        spread.forecastMean = in.get();
        spread.forecastVariance = in.get();
        spread.typicalVariance = in.get();
        spread.meanSquare = in.get();
        spread.volatility = in.get();
        in.get(spread.knotRatios).get(spread.knotCounts).get(spread.widthRatios);
        return spread;
    }
}
