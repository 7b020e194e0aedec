package io.gramline.core.model;

import io.gramline.core.feature.Spread;
import io.gramline.core.sample.Label;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;

/** Adds up the errors of predictions. */
public final class ScoreKeeper {
    /** Keeps sums of squares finite. */
    private static final double LARGEST = 1e140;

    private double samples, squares, absolutes, intervals, covered, classified, wrong;

    /** The sum of squares of the labels about their means, which are kept for each output. */
    private double labelSquares;

    private double[] labelMeans = {};

    /** A prediction that is not known is left out. */
    public void add(Prediction prediction, Label label) {
        String predicted = prediction.label();
        if (predicted != null) {
            addClass(predicted.equals(label.className()));
        } else if (prediction.isKnown()) {
            addNumbers(prediction.values(), prediction.intervals(), label.numbers());
        }
    }

    /** Returns the loss: 1 if wrong. */
    public double addClass(boolean right) {
        samples++;
        classified++;
        double loss = right ? 0 : 1;
        wrong += loss;
        return loss;
    }

    /** The intervals are one for each output, or none. Returns the loss: the mean squared error. */
    public double addNumbers(double[] predicted, List<Interval> bounds, double[] labels) {
        if (labelMeans.length < labels.length) {
            labelMeans = Arrays.copyOf(labelMeans, labels.length);
        }
        samples++;
        double loss = 0;
        for (int output = 0; output < labels.length; output++) {
            double error = Math.min(LARGEST, Math.abs(labels[output] - predicted[output]));
            squares += error * error;
            loss += error * error;
            absolutes += error;
            double offset = Spread.clamp(labels[output], -LARGEST, LARGEST) - labelMeans[output];
            labelMeans[output] += offset / samples;
            labelSquares += offset * offset * (1 - 1 / samples);
            if (!bounds.isEmpty()) {
                intervals++;
                covered += bounds.get(output).holds(labels[output]) ? 1 : 0;
            }
        }
        return loss / labels.length;
    }

    /** Adds all that another keeper has seen. */
    public ScoreKeeper merge(ScoreKeeper other) {
        labelMeans = Arrays.copyOf(labelMeans, Math.max(labelMeans.length, other.labelMeans.length));
        double share = other.samples / Math.max(1, samples + other.samples);
        for (int output = 0; output < other.labelMeans.length; output++) {
            double offset = other.labelMeans[output] - labelMeans[output];
            labelMeans[output] += offset * share;
            labelSquares += offset * offset * samples * share;
        }
        labelSquares += other.labelSquares;
        samples += other.samples;
        squares += other.squares;
        absolutes += other.absolutes;
        intervals += other.intervals;
        covered += other.covered;
        classified += other.classified;
        wrong += other.wrong;
        return this;
    }

    public long samples() {
        return (long) samples;
    }

    public Scores scores() {
        double numbers = (samples - classified) * labelMeans.length;
        return new Scores(
                numbers > 0 ? OptionalDouble.of(Math.sqrt(squares / numbers)) : OptionalDouble.empty(),
                ratio(absolutes, numbers),
                ratio(labelSquares - squares, labelSquares),
                ratio(covered, intervals),
                ratio(wrong, classified));
    }

    private static OptionalDouble ratio(double part, double whole) {
        return Double.isFinite(part / whole) ? OptionalDouble.of(part / whole) : OptionalDouble.empty();
    }

    /** What ranks two keepers of the same samples: less is better. */
    double loss() {
        return squares + wrong;
    }

    /** The stored form. */
    public double[] toNumbers() {
        return DoubleBuffer.allocate(8 + labelMeans.length)
                .put(samples)
                .put(squares)
                .put(absolutes)
                .put(intervals)
                .put(covered)
                .put(classified)
                .put(wrong)
                .put(labelSquares)
                .put(labelMeans)
                .array();
    }

    public static ScoreKeeper fromNumbers(double[] numbers) {
        DoubleBuffer in = DoubleBuffer.wrap(numbers);
        ScoreKeeper keeper = new ScoreKeeper();
        keeper.samples = in.get();
        keeper.squares = in.get();
        keeper.absolutes = in.get();
        keeper.intervals = in.get();
        keeper.covered = in.get();
        keeper.classified = in.get();
        keeper.wrong = in.get();
        keeper.labelSquares = in.get();
        keeper.labelMeans = new double[in.remaining()];
        in.get(keeper.labelMeans);
        return keeper;
    }
}
