package io.gramline.core.model;

import java.util.List;
import java.util.stream.LongStream;

/** The last few test-then-train predictions beside their labels. Of several outputs, it keeps the first. */
final class LatestOutcomes {
    private static final int KEPT = 48;
    private static final int LABEL = 0, PREDICTED = 1, LOWER = 2, UPPER = 3, WIDTH = 4;

    /** Sample n is in row n modulo KEPT. The last cell counts the rows that are filled. */
    private final double[] ring;

    LatestOutcomes() {
        this(new double[KEPT * WIDTH + 1]);
    }

    private LatestOutcomes(double[] ring) {
        this.ring = ring;
    }

    /** Numbers must follow one another. */
    void add(long number, double label, double predicted, double lower, double upper) {
        int at = start(number);
        ring[at + LABEL] = label;
        ring[at + PREDICTED] = predicted;
        ring[at + LOWER] = lower;
        ring[at + UPPER] = upper;
        ring[KEPT * WIDTH] = Math.min(KEPT, ring[KEPT * WIDTH] + 1);
    }

    /** Oldest first. */
    List<Outcome> upTo(long last) {
        return LongStream.rangeClosed(last - Math.min(KEPT, (long) ring[KEPT * WIDTH]) + 1, last)
                .mapToObj(number -> {
                    int at = start(number);
                    return new Outcome(
                            number, ring[at + LABEL], ring[at + PREDICTED], ring[at + LOWER], ring[at + UPPER]);
                })
                .toList();
    }

    private static int start(long number) {
        return Math.floorMod(number, KEPT) * WIDTH;
    }

    /** The stored form, which shares the array. */
    double[] toNumbers() {
        return ring;
    }

    static LatestOutcomes fromNumbers(double[] numbers) {
        if (numbers.length != KEPT * WIDTH + 1) {
            throw new IllegalArgumentException("the latest outcomes are cut short");
        }
        return new LatestOutcomes(numbers.clone());
    }
}
