package io.gramline.streams.snapshot;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.gramline.core.codec.ModelCodec;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.SnapshotKey;
import io.gramline.streams.v1.KeyStatus;
import io.gramline.streams.v1.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns records of the snapshots topic into a catalog. It decodes only at a flush, and then only the last record of
 * each key, so a reader that is behind catches up quickly. Used by one thread.
 */
public final class SnapshotDecoder {
    private record Slot(int partition, SnapshotKey key) {}

    private static final Logger LOG = LoggerFactory.getLogger(SnapshotDecoder.class);

    private final Catalog catalog;
    private final Waits waits;
    private final Map<Slot, ByteString> chunks = new HashMap<>();
    private final Map<Slot, Runnable> changes = new LinkedHashMap<>();
    /** Callers are told last, when the catalog has all that came before. */
    private final Map<Object, Runnable> news = new LinkedHashMap<>();

    private final Map<Slot, Integer> sizes = new HashMap<>();
    private long totalBytes;

    public SnapshotDecoder(Catalog catalog, Waits waits) {
        this.catalog = catalog;
        this.waits = waits;
    }

    public void accept(int partition, String recordKey, byte @Nullable [] value) {
        SnapshotKey.parse(recordKey).ifPresent(key -> guard(key, () -> accept(new Slot(partition, key), value)));
    }

    private void accept(Slot slot, byte @Nullable [] value) {
        SnapshotKey key = slot.key();
        switch (key.kind()) {
            case CHUNK ->
                chunks.compute(slot, (unused, old) -> value == null ? null : UnsafeByteOperations.unsafeWrap(value));
            case DEFINITION ->
                changes.put(
                        slot,
                        () -> catalog.update(
                                key.model(),
                                model -> model.define(
                                        slot.partition(), value == null ? null : Format.MODEL.read(value))));
            case STATUS ->
                change(
                        slot,
                        old -> old.withStatus(
                                value == null ? KeyStatus.getDefaultInstance() : Format.STATUS.read(value)));
            case MODEL, UNCERTAINTY ->
                acceptSnapshot(slot, value == null ? Snapshot.getDefaultInstance() : Format.SNAPSHOT.read(value));
            case PROGRESS -> {
                if (value != null) {
                    // To the end, behind the outcomes that came before it.
                    news.remove(slot);
                    news.put(slot, () -> waits.progress(slot.partition(), Format.PROGRESS.read(value)));
                }
            }
            case PARTITION -> {
                if (value != null) {
                    catalog.partitions().update(slot.partition(), Format.PARTITION_STATUS.read(value));
                }
            }
            case OUTCOME -> {
                if (value != null) {
                    news.put(new Object(), () -> waits.outcome(Format.OUTCOME.read(value)));
                }
            }
        }
    }

    private void acceptSnapshot(Slot slot, Snapshot manifest) {
        List<ByteString> parts = new ArrayList<>(List.of(manifest.getData()));
        for (int i = 0; i < manifest.getChunks(); i++) {
            parts.add(chunks.remove(new Slot(slot.partition(), SnapshotKey.chunk(manifest.getName(), i))));
        }
        if (parts.contains(null)) {
            // Compaction has taken its chunks, so a newer snapshot follows.
            return;
        }
        ByteString bytes = ByteString.copyFrom(parts);
        Integer before = bytes.isEmpty() ? sizes.remove(slot) : sizes.put(slot, bytes.size());
        totalBytes += bytes.size() - Objects.requireNonNullElse(before, 0);
        if (slot.key().kind() == SnapshotKey.Kind.MODEL) {
            change(slot, old -> old.withServed(served(bytes, manifest.getVersion())));
        } else {
            change(slot, old -> old.withUncertainty(uncertainty(bytes)));
        }
    }

    private static @Nullable Served served(ByteString bytes, long version) {
        return bytes.isEmpty() ? null : new Served(ModelCodec.read(bytes.toByteArray()), version);
    }

    private static @Nullable PackedUncertainty uncertainty(ByteString bytes) {
        return bytes.isEmpty() ? null : new PackedUncertainty(bytes.toByteArray());
    }

    private void change(Slot slot, UnaryOperator<ServedKey> change) {
        changes.put(slot, () -> update(slot.key(), change));
    }

    private void update(SnapshotKey key, UnaryOperator<ServedKey> change) {
        catalog.update(key.model(), model -> model.update(key.key(), change));
    }

    public void flush() {
        changes.forEach((slot, change) -> guard(slot.key(), change));
        changes.clear();
        catalog.setBytes(totalBytes);
        news.values().forEach(tell -> guard(new SnapshotKey(SnapshotKey.Kind.PROGRESS, "", ""), tell));
        news.clear();
    }

    /** A record that cannot be read leaves what was served in place, and stops no other. */
    private void guard(SnapshotKey key, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            LOG.error("Cannot read a {} record of model '{}': {}", key.kind(), key.model(), e.toString());
            if (key.kind() == SnapshotKey.Kind.MODEL) {
                update(key, old -> old.withUnreadable(String.valueOf(e.getMessage())));
            }
        }
    }
}
