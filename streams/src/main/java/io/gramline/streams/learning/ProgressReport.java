package io.gramline.streams.learning;

import io.gramline.streams.state.KeyState;
import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.SnapshotKey;
import io.gramline.streams.v1.Progress;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells callers how far a partition's input is served. It notes the source positions together with the keys that are
 * behind, and publishes those positions once each of the keys has published all that it had then.
 */
final class ProgressReport {
    private final PartitionStore store;
    private final Outbox outbox;
    private final Map<KeyState, Long> awaited = new HashMap<>();
    private @Nullable Progress noted;
    private long notedMs;
    private boolean moved = true;

    ProgressReport(PartitionStore store, Outbox outbox) {
        this.store = store;
        this.outbox = outbox;
    }

    void moved() {
        moved = true;
    }

    /** Notes the present positions, unless earlier ones still wait. */
    void note(long nowMs, Iterable<KeyState> behind) {
        if (moved && noted == null) {
            moved = false;
            notedMs = nowMs;
            noted = Progress.newBuilder()
                    .addAllPositions(store.positions())
                    .addAllPooled(outbox.pooled())
                    .build();
            behind.forEach(key -> awaited.put(key, key.log().next()));
        }
    }

    long waited(long nowMs) {
        return noted == null ? 0 : nowMs - notedMs;
    }

    void published(KeyState key) {
        Long goal = awaited.get(key);
        if (goal != null && key.head().getSettled() >= goal) {
            awaited.remove(key);
        }
    }

    void giveUp(KeyState key) {
        awaited.remove(key);
    }

    void publishIfReached() {
        if (noted != null && awaited.isEmpty()) {
            outbox.snapshot(new SnapshotKey(SnapshotKey.Kind.PROGRESS, "", ""), Format.PROGRESS.write(noted));
            noted = null;
        }
    }
}
