package io.gramline.streams.learning;

import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.topic.Layout;
import java.util.concurrent.Executor;

/**
 * What all learner partitions of a process share.
 *
 * @param catalog what is being served, which is what scores rows
 * @param autoCreate whether a sample for an unknown model creates it
 * @param cacheBytes the heap that learners in memory may take
 */
public record LearnerSetup(
        Layout layout,
        Catalog catalog,
        Executor tuning,
        boolean autoCreate,
        long cacheBytes,
        Capacity capacity,
        Gaps gaps) {
    long cacheBytesPerPartition() {
        return cacheBytes / layout.partitions();
    }
}
