package io.gramline.streams.snapshot;

import io.gramline.streams.v1.PartitionStatus;
import java.util.HashMap;
import java.util.Map;

/** What the learner partitions report of themselves, added up. Thread-safe. */
public final class PartitionTotals {
    private final Map<Integer, PartitionStatus> latest = new HashMap<>();
    private long deadLetters;

    synchronized void update(int partition, PartitionStatus status) {
        PartitionStatus before = latest.put(partition, status);
        long counted = before == null ? 0 : before.getDeadLetters();
        // A partition that is opened anew counts from 0.
        deadLetters += status.getDeadLetters() - (status.getDeadLetters() < counted ? 0 : counted);
    }

    /** Samples that learners have logged and not yet published. */
    public synchronized long waiting() {
        return latest.values().stream().mapToLong(PartitionStatus::getWaiting).sum();
    }

    /** It only rises, from a start that means nothing. */
    public synchronized long deadLetters() {
        return deadLetters;
    }
}
