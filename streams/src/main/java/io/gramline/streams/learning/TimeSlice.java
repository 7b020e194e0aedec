package io.gramline.streams.learning;

import java.time.Duration;

/** A share of the stream thread's time, which must also poll and commit. */
record TimeSlice(long endNanos) {
    static TimeSlice of(Duration length) {
        return new TimeSlice(System.nanoTime() + length.toNanos());
    }

    boolean isOver() {
        return System.nanoTime() - endNanos > 0;
    }
}
