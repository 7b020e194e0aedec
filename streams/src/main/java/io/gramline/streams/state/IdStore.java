package io.gramline.streams.state;

import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.IdState;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is known of each sample id, until it expires. */
public final class IdStore {
    private static final Logger LOG = LoggerFactory.getLogger(IdStore.class);

    record Expiry(long timeMs, long keyId, String id) {}

    /** An id whose time is up, and which is no longer stored. */
    public record Expired(long keyId, IdState state) {}

    private static final byte[] NOTHING = new byte[0];

    private final KeyValueStore<Bytes, byte[]> store;
    /** Scans start here, and so need not step over the tombstones of earlier ones. */
    private long scanFromMs;

    IdStore(KeyValueStore<Bytes, byte[]> store) {
        this.store = store;
    }

    public @Nullable IdState get(KeyState key, String id) {
        return read(StoreKeys.id(key.id(), id));
    }

    public @Nullable IdState getIfReadable(KeyState key, String id) {
        return readIfReadable(StoreKeys.id(key.id(), id));
    }

    /** Stores an id that is new, or whose expiry has moved. */
    public void putAndSchedule(KeyState key, String id, IdState state) {
        put(key, id, state);
        store.put(StoreKeys.expiry(state.getExpiresMs(), key.id(), id), NOTHING);
        scanFromMs = Math.min(scanFromMs, state.getExpiresMs());
    }

    public void put(KeyState key, String id, IdState state) {
        store.put(StoreKeys.id(key.id(), id), Format.ID.write(state));
    }

    /** Removes up to {@code most} of the ids that expire before a time. */
    public List<Expired> expire(long beforeMs, int most) {
        List<Expired> expired = new ArrayList<>();
        if (beforeMs <= scanFromMs) {
            return expired;
        }
        List<Bytes> due = PartitionStore.keys(
                store, StoreKeys.expiry(scanFromMs, 0, ""), StoreKeys.expiry(beforeMs, 0, ""), most);
        for (Bytes index : due) {
            store.put(index, null);
            Expiry expiry = StoreKeys.expiry(index);
            scanFromMs = expiry.timeMs();
            Bytes id = StoreKeys.id(expiry.keyId(), expiry.id());
            IdState state = readIfReadable(id);
            if (state != null && state.getExpiresMs() == expiry.timeMs()) {
                store.put(id, null);
                expired.add(new Expired(expiry.keyId(), state));
            }
        }
        if (due.size() < most) {
            scanFromMs = beforeMs;
        }
        return expired;
    }

    private @Nullable IdState read(Bytes id) {
        byte[] bytes = store.get(id);
        return bytes == null ? null : Format.ID.read(bytes);
    }

    private @Nullable IdState readIfReadable(Bytes id) {
        try {
            return read(id);
        } catch (StoredFormatException e) {
            LOG.error("An id is left as it is, and its samples will be dead-lettered: {}", e.getMessage());
            return null;
        }
    }
}
