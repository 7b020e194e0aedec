package io.gramline.streams.state;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;

/** Ranges of the store that are dead. They go a little at a time, so that no deletion outlasts a transaction. */
public final class Trash {
    private record Range(Bytes record, Bytes from, Bytes last) {}

    private final KeyValueStore<Bytes, byte[]> store;
    private final Deque<Range> ranges = new ArrayDeque<>();

    Trash(KeyValueStore<Bytes, byte[]> store) {
        this.store = store;
        PartitionStore.scan(
                store,
                StoreKeys.TRASH,
                (first, last) ->
                        ranges.add(new Range(StoreKeys.trash(Bytes.wrap(first)), Bytes.wrap(first), Bytes.wrap(last))));
    }

    void add(Bytes first, Bytes last) {
        Range range = new Range(StoreKeys.trash(first), first, last);
        store.put(range.record(), last.get());
        ranges.add(range);
    }

    /** Deletes at most about this many records. */
    public void sweep(int records) {
        int left = records;
        while (left > 0 && !ranges.isEmpty()) {
            Range range = ranges.remove();
            List<Bytes> dead = PartitionStore.keys(store, range.from(), range.last(), left + 1);
            if (dead.size() > left) {
                ranges.addFirst(new Range(range.record(), dead.remove(left), range.last()));
            } else {
                dead.add(range.record());
            }
            dead.forEach(key -> store.put(key, null));
            left -= dead.size();
        }
    }
}
