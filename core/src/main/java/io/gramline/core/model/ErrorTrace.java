package io.gramline.core.model;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A learner's error over its whole life, in a bounded number of spans of samples, with its latest drifts and retunings.
 * Old spans are joined to make room, so that a span's length grows as the square root of its age.
 */
public final class ErrorTrace {
    private static final int MOST_SPANS = 60, MOST_MARKS = 16;

    /** A new span takes a sixteenth of the samples so far, within these bounds. */
    private static final int SHORTEST = 4, LONGEST = 64;

    private static final int END = 0, MODEL = 1, BASELINE = 2, WIDTH = 3;

    /** The mean losses over the samples numbered {@code first} to {@code last}: squared errors, or wrong classes. */
    public record Span(long first, long last, double model, double baseline) {}

    /** The start, as a span of no samples, and then each span's last sample and sums of losses. The last is open. */
    private double[] spans = {};

    private double[] drifts = {}, retunings = {};

    void add(long number, double modelLoss, double baselineLoss) {
        if (spans.length == 0) {
            spans = new double[2 * WIDTH];
            spans[END] = (double) (number - 1);
        } else if (end(count()) - end(count() - 1) >= Math.max(SHORTEST, Math.min(LONGEST, number / 16))) {
            openSpan();
        }
        int open = count() * WIDTH;
        spans[open + END] = (double) number;
        spans[open + MODEL] += modelLoss;
        spans[open + BASELINE] += baselineLoss;
    }

    private void openSpan() {
        if (count() < MOST_SPANS) {
            spans = Arrays.copyOf(spans, spans.length + WIDTH);
            return;
        }
        int joined = 1;
        double least = Double.POSITIVE_INFINITY;
        for (int span = 1; span < count(); span++) {
            double length = end(span + 1) - end(span - 1), cost = length * length / (end(count()) - end(span - 1));
            if (cost < least) {
                least = cost;
                joined = span;
            }
        }
        int at = joined * WIDTH, next = at + WIDTH;
        spans[next + MODEL] += spans[at + MODEL];
        spans[next + BASELINE] += spans[at + BASELINE];
        System.arraycopy(spans, next, spans, at, spans.length - next);
        Arrays.fill(spans, spans.length - WIDTH, spans.length, 0);
    }

    private int count() {
        return spans.length / WIDTH - 1;
    }

    private double end(int span) {
        return spans[span * WIDTH + END];
    }

    public void markDrift(long number) {
        drifts = marked(drifts, number);
    }

    public void markRetuning(long number) {
        retunings = marked(retunings, number);
    }

    private static double[] marked(double[] marks, long number) {
        double[] longer = Arrays.copyOfRange(marks, Math.max(0, marks.length + 1 - MOST_MARKS), marks.length + 1);
        longer[longer.length - 1] = (double) number;
        return longer;
    }

    /** Oldest first, as are the marks. */
    public List<Span> spans() {
        return IntStream.rangeClosed(1, count())
                .mapToObj(span -> {
                    double length = end(span) - end(span - 1);
                    return new Span(
                            (long) end(span - 1) + 1,
                            (long) end(span),
                            spans[span * WIDTH + MODEL] / length,
                            spans[span * WIDTH + BASELINE] / length);
                })
                .toList();
    }

    public List<Long> drifts() {
        return Arrays.stream(drifts).mapToObj(number -> (long) number).toList();
    }

    public List<Long> retunings() {
        return Arrays.stream(retunings).mapToObj(number -> (long) number).toList();
    }

    /** The stored form, which shares this trace's arrays. */
    List<double[]> toNumbers() {
        return List.of(spans, drifts, retunings);
    }

    static ErrorTrace fromNumbers(List<double[]> numbers) {
        ErrorTrace trace = new ErrorTrace();
        trace.spans = numbers.get(0).clone();
        trace.drifts = numbers.get(1);
        trace.retunings = numbers.get(2);
        if (trace.spans.length % WIDTH != 0 || trace.count() == 0) {
            throw new IllegalArgumentException("a span is cut short");
        }
        return trace;
    }
}
