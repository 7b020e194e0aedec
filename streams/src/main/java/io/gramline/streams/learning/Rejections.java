package io.gramline.streams.learning;

import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.v1.IdState;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Source;
import org.jspecify.annotations.Nullable;

/** Dead-letters records, and undoes what would make a mended one look like a repeat. */
final class Rejections {
    private final PartitionStore store;
    private final Outbox outbox;

    Rejections(PartitionStore store, Outbox outbox) {
        this.store = store;
        this.outbox = outbox;
    }

    void reject(@Nullable KeyState key, Routed routed, String reason) {
        store.savePositions();
        // A fallback's copy has no source record; the key's own learner has judged the original.
        if (routed.getSource() == Source.SOURCE_POOL) {
            return;
        }
        outbox.deadLetter(routed, reason);
        if (key != null) {
            key.count(tally ->
                    tally.getCountsBuilder().setRejected(tally.getCounts().getRejected() + 1));
        }
    }

    /** For a sample that had been taken for learning. */
    void rejectTaken(KeyState key, Routed routed, String reason) {
        reject(key, routed, reason);
        String id = SampleRecords.parse(routed.getSample()).getId();
        IdState state =
                routed.getSource() == Source.SOURCE_POOL ? null : store.ids().getIfReadable(key, id);
        if (state != null) {
            store.ids().put(key, id, state.toBuilder().setLearned(false).build());
        }
        if (routed.hasLabel()) {
            key.count(tally ->
                    tally.getCountsBuilder().setJoined(tally.getCounts().getJoined() - 1));
        }
    }
}
