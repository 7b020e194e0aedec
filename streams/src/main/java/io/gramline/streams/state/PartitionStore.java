package io.gramline.streams.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Positions;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.KeyHead;
import io.gramline.streams.v1.ModelState;
import io.gramline.streams.v1.PartitionState;
import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Segment;
import io.gramline.v1.ModelSettings;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * The models, keys and source positions of one learner partition.
 *
 * <p>A commit can come after any record, so the positions must be durable after each. To keep a sample to one write,
 * its log entry stands for its position: opening the store reads the positions back from the logs' ends. Whatever
 * handles a record without logging it, or removes an entry, calls {@link #savePositions} as well.
 */
public final class PartitionStore {
    private static final ModelState NO_MODEL =
            ModelState.newBuilder().setDeleted(true).build();

    private final KeyValueStore<Bytes, byte[]> store;
    private final Trash trash;
    private final IdStore ids;
    private final Map<String, ModelState> models = new HashMap<>();
    private final Map<String, Map<String, KeyState>> keys = new HashMap<>();
    private final Map<Long, KeyState> keysById = new HashMap<>();
    private final Positions positions;
    private long lastKeyId;
    private boolean unsaved = true;

    public PartitionStore(KeyValueStore<Bytes, byte[]> store) {
        this.store = store;
        byte[] stored = store.get(StoreKeys.PARTITION);
        PartitionState state = stored == null ? PartitionState.getDefaultInstance() : Format.PARTITION.read(stored);
        trash = new Trash(store);
        ids = new IdStore(store);
        lastKeyId = state.getLastKeyId();
        positions = new Positions(state.getPositionsList());
        Positions saved = new Positions(state.getPositionsList());
        scan(store, StoreKeys.MODELS, (name, value) -> models.put(new String(name, UTF_8), Format.MODEL.read(value)));
        scan(store, StoreKeys.HEADS, (id, value) -> {
            KeyState key = new KeyState(store, trash, ByteBuffer.wrap(id).getLong(), Format.HEAD.read(value));
            key.recover(saved, positions::advance);
            index(key);
        });
    }

    /** Visits the records under a prefix, with their keys less that prefix. */
    static void scan(KeyValueStore<Bytes, byte[]> store, byte prefix, BiConsumer<byte[], byte[]> visit) {
        try (KeyValueIterator<Bytes, byte[]> records =
                store.range(Bytes.wrap(new byte[] {prefix}), Bytes.wrap(new byte[] {(byte) (prefix + 1)}))) {
            records.forEachRemaining(record -> visit.accept(StoreKeys.withoutPrefix(record.key), record.value));
        }
    }

    public Trash trash() {
        return trash;
    }

    public IdStore ids() {
        return ids;
    }

    /** Returns false for a record that has been applied before. */
    public boolean advance(Position position) {
        boolean fresh = positions.advance(position);
        unsaved |= fresh;
        return fresh;
    }

    public List<Position> positions() {
        return positions.toList();
    }

    public void savePositions() {
        if (unsaved) {
            unsaved = false;
            store.put(
                    StoreKeys.PARTITION,
                    Format.PARTITION.write(PartitionState.newBuilder()
                            .addAllPositions(positions.toList())
                            .setLastKeyId(lastKeyId)
                            .build()));
        }
    }

    /** A model that was never created counts as deleted. */
    public ModelState model(String name) {
        return models.getOrDefault(name, NO_MODEL);
    }

    public int countModels(Predicate<ModelState> counted) {
        return (int) models.values().stream().filter(counted).count();
    }

    public void putModel(String name, ModelState state) {
        models.put(name, state);
        store.put(StoreKeys.model(name), Format.MODEL.write(state));
    }

    public @Nullable KeyState key(String model, String key) {
        return keys.getOrDefault(model, Map.of()).get(key);
    }

    public @Nullable KeyState key(long id) {
        return keysById.get(id);
    }

    public List<KeyState> keys(String model) {
        return List.copyOf(keys.getOrDefault(model, Map.of()).values());
    }

    public Collection<KeyState> keys() {
        return keysById.values();
    }

    /** Starts a key's log with its model's settings. */
    public KeyState createKey(String model, String name) {
        KeyState key = new KeyState(store, trash, ++lastKeyId, KeyHead.getDefaultInstance());
        key.save(KeyHead.newBuilder()
                .setModel(model)
                .setKey(name)
                .setVersion(model(model).getVersionFloor())
                .addSegments(Segment.getDefaultInstance()));
        key.append(settingsEntry(model(model).getSettings()));
        index(key);
        unsaved = true;
        savePositions();
        return key;
    }

    private static byte[] settingsEntry(ModelSettings settings) {
        return Format.ROUTED.write(Routed.newBuilder()
                .setCommand(Command.newBuilder().setConfigure(settings))
                .build());
    }

    public void deleteKey(KeyState key) {
        ModelState model = model(key.model());
        if (key.head().getVersion() > model.getVersionFloor()) {
            putModel(
                    key.model(),
                    model.toBuilder().setVersionFloor(key.head().getVersion()).build());
        }
        keysById.remove(key.id());
        keys.computeIfPresent(key.model(), (name, siblings) -> {
            siblings.remove(key.key());
            return siblings.isEmpty() ? null : siblings;
        });
        key.delete();
    }

    private void index(KeyState key) {
        keysById.put(key.id(), key);
        keys.computeIfAbsent(key.model(), unused -> new HashMap<>()).put(key.key(), key);
    }
}
