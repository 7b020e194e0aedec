package io.gramline.streams.learning;

import io.gramline.streams.RefusedException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** How many models and keys a process's learners take on, and how much memory their snapshots may need. Thread-safe. */
public final class Capacity {
    private static final int MODELS = 1000;
    private static final int KEYS = 100_000;
    private static final double SNAPSHOT_SHARE = 0.35;
    /** A learner, its challenger, and the copies that a checkpoint and a snapshot make, for each pair of points. */
    private static final double PEAK_BYTES_PER_PAIR = 120;

    final int mostModels;
    private final int mostKeys;
    private final long mostBytes;
    private final int mostPoints;
    private final AtomicInteger keys = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    Capacity(int mostModels, int mostKeys, long heapBytes) {
        this.mostModels = mostModels;
        this.mostKeys = mostKeys;
        mostBytes = (long) (SNAPSHOT_SHARE * (double) heapBytes);
        mostPoints = (int) Math.sqrt((double) heapBytes / PEAK_BYTES_PER_PAIR);
    }

    public static Capacity ofHeap(long heapBytes) {
        return new Capacity(MODELS, KEYS, heapBytes);
    }

    void charge(int moreKeys, long moreBytes) {
        keys.addAndGet(moreKeys);
        bytes.addAndGet(moreBytes);
    }

    void checkNewModel(int models) {
        if (models >= mostModels) {
            throw exhausted("the limit of " + mostModels + " models is reached; delete some, or give one model keys");
        }
    }

    void checkNewKey() {
        if (keys.get() >= mostKeys) {
            throw exhausted("the limit of " + mostKeys + " keys is reached; delete some");
        }
    }

    void checkPoints(long points) {
        if (points > mostPoints) {
            throw exhausted("the learner's heap has room for a budget of " + mostPoints + ", and not for " + points
                    + "; lower the budget, or raise -Xmx");
        }
    }

    /** Other processes' partitions are served here too, and only {@code servedBytes} tells of those. */
    void checkGrowth(long moreBytes, long servedBytes) {
        if (Math.max(bytes.get(), servedBytes) + moreBytes > mostBytes) {
            throw exhausted("the models fill the " + (mostBytes >> 20)
                    + " MiB that they may take; delete some, lower their budgets, or raise -Xmx");
        }
    }

    private static RefusedException exhausted(String message) {
        return new RefusedException(RefusedException.Code.RESOURCE_EXHAUSTED, message);
    }
}
