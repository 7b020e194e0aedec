package io.gramline.streams.learning;

import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.SnapshotKey;
import io.gramline.streams.v1.PartitionStatus;
import org.jspecify.annotations.Nullable;

/** Tells every process what waits in a partition's logs and how much it has dead-lettered, when either has changed. */
final class StatusReport {
    private static final long PAUSE_MS = 1000;

    private final PartitionStore store;
    private final Outbox outbox;
    private @Nullable PartitionStatus published;
    private long dueMs;

    StatusReport(PartitionStore store, Outbox outbox) {
        this.store = store;
        this.outbox = outbox;
    }

    void publishIfDue(long nowMs) {
        if (nowMs < dueMs) {
            return;
        }
        dueMs = nowMs + PAUSE_MS;
        PartitionStatus status = PartitionStatus.newBuilder()
                .setWaiting(store.keys().stream()
                        .mapToLong(key -> key.log().next() - key.head().getSettled())
                        .sum())
                .setDeadLetters(outbox.deadLetters())
                .build();
        if (published == null || !status.equals(published)) {
            published = status;
            outbox.snapshot(new SnapshotKey(SnapshotKey.Kind.PARTITION, "", ""), Format.PARTITION_STATUS.write(status));
        }
    }
}
