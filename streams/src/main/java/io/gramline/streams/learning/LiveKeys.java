package io.gramline.streams.learning;

import io.gramline.streams.state.KeyState;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The learners in memory, bounded by bytes. The least recently used leave first; one always fits. */
final class LiveKeys {
    private final Map<KeyState, LiveKey> live = new HashMap<>();
    private final Map<KeyState, LiveKey> byUse = new LinkedHashMap<>(16, 0.75f, true);
    private final long capacity;
    private final Executor tuning;
    private long bytes;

    LiveKeys(long capacity, Executor tuning) {
        this.capacity = capacity;
        this.tuning = tuning;
    }

    @Nullable
    LiveKey get(KeyState key) {
        return live.get(key);
    }

    /** As {@link #get}, and counts as a use. */
    @Nullable
    LiveKey use(KeyState key) {
        return byUse.get(key);
    }

    LiveKey load(KeyState key) {
        LiveKey loaded = new LiveKey(key, tuning);
        live.put(key, loaded);
        byUse.put(key, loaded);
        reweigh(loaded);
        return loaded;
    }

    void reweigh(LiveKey key) {
        bytes -= key.weight;
        key.weight = key.learner().heapBytes();
        bytes += key.weight;
    }

    boolean isFull() {
        return bytes > capacity && live.size() > 1;
    }

    /** The least recently used key that may leave, if the cache is full. */
    @Nullable
    LiveKey victim(Predicate<KeyState> mayLeave) {
        for (Iterator<LiveKey> oldestFirst = byUse.values().iterator(); isFull() && oldestFirst.hasNext(); ) {
            LiveKey key = oldestFirst.next();
            if (mayLeave.test(key.state)) {
                return key;
            }
        }
        return null;
    }

    void drop(KeyState key) {
        byUse.remove(key);
        LiveKey dropped = live.remove(key);
        if (dropped != null) {
            bytes -= dropped.weight;
            dropped.close();
        }
    }

    void close() {
        live.values().forEach(LiveKey::close);
        live.clear();
        byUse.clear();
    }
}
