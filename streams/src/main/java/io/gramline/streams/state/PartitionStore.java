package io.gramline.streams.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.RefusedException;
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
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The models, keys and source positions of one learner partition.
 *
 * <p>A commit can come after any record, so the positions must be durable after each. To keep a sample to one write,
 * its log entry stands for its position: opening the store reads the positions back from the logs' ends. Whatever
 * handles a record without logging it, or removes an entry, calls {@link #savePositions} as well.
 */
public final class PartitionStore {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionStore.class);
    private static final ModelState NO_MODEL =
            ModelState.newBuilder().setDeleted(true).build();

    private final KeyValueStore<Bytes, byte[]> store;
    private final Trash trash;
    private final IdStore ids;
    private final Map<String, ModelState> models = new HashMap<>();
    private final Map<String, StoredFormatException> unreadableModels = new HashMap<>();
    private final Map<String, Map<String, KeyState>> keys = new HashMap<>();
    private final Map<Long, KeyState> keysById = new HashMap<>();
    private final List<SampleLog> openLogs = new ArrayList<>();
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
        scan(store, StoreKeys.MODELS, (name, value) -> openModel(new String(name, UTF_8), value));
        scan(store, StoreKeys.HEADS, (id, head) -> {
            KeyState key = openKey(ByteBuffer.wrap(id).getLong(), head);
            if (key != null) {
                key.recover(saved, positions::advance);
                index(key);
            }
        });
    }

    private void openModel(String name, byte[] state) {
        try {
            models.put(name, Format.MODEL.read(state));
        } catch (StoredFormatException e) {
            LOG.error("Learning has stopped for model '{}': {}", name, e.getMessage());
            unreadableModels.put(name, e);
        }
    }

    /** A key whose head or model cannot be read is frozen, so that no new learner takes its place. */
    private @Nullable KeyState openKey(long id, byte[] head) {
        KeyState key;
        StoredFormatException damage;
        try {
            key = new KeyState(store, trash, openLogs, id, Format.HEAD.read(head));
            damage = unreadableModels.get(key.model());
        } catch (StoredFormatException e) {
            key = byName(id);
            damage = e;
        }
        if (key != null && damage != null) {
            key.freeze(damage);
        }
        return key;
    }

    private @Nullable KeyState byName(long id) {
        try {
            byte[] name = Objects.requireNonNullElse(store.get(StoreKeys.name(id)), new byte[0]);
            return new KeyState(store, trash, openLogs, id, Format.HEAD.read(name));
        } catch (StoredFormatException e) {
            LOG.error("Neither the head nor the name of stored key {} can be read; its bytes are left as they are", id);
            return null;
        }
    }

    /** Visits the records under a prefix, with their keys less that prefix. */
    static void scan(KeyValueStore<Bytes, byte[]> store, byte prefix, BiConsumer<byte[], byte[]> visit) {
        try (KeyValueIterator<Bytes, byte[]> records =
                store.range(Bytes.wrap(new byte[] {prefix}), Bytes.wrap(new byte[] {(byte) (prefix + 1)}))) {
            records.forEachRemaining(record -> visit.accept(StoreKeys.withoutPrefix(record.key), record.value));
        }
    }

    /** The first keys of a range. A scan could miss records if a write meanwhile moved them out of the store's cache. */
    static List<Bytes> keys(KeyValueStore<Bytes, byte[]> store, Bytes first, Bytes last, int most) {
        List<Bytes> keys = new ArrayList<>();
        try (KeyValueIterator<Bytes, byte[]> records = store.range(first, last)) {
            while (keys.size() < most && records.hasNext()) {
                keys.add(records.next().key);
            }
        }
        return keys;
    }

    public Trash trash() {
        return trash;
    }

    /** Lets go of the logs' last pages, which a commit may have written out by now. */
    public void closePages() {
        openLogs.forEach(SampleLog::closePage);
        openLogs.clear();
    }

    public IdStore ids() {
        return ids;
    }

    /** The offset of the last record applied from a position's source, or -1. */
    public long reached(Position position) {
        return positions.reached(position);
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

    /** Refuses a model whose stored state cannot be read. Deleting it mends that. */
    public void checkReadable(String model) {
        StoredFormatException damage = unreadableModels.get(model);
        if (damage != null) {
            throw new RefusedException(
                    RefusedException.Code.DATA_LOSS,
                    "model '" + model + "' has stopped learning: " + damage.getMessage());
        }
    }

    public List<String> models(Predicate<ModelState> wanted) {
        return models.keySet().stream().filter(name -> wanted.test(model(name))).toList();
    }

    public void putModel(String name, ModelState state) {
        models.put(name, state);
        unreadableModels.remove(name);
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
        KeyState key = new KeyState(store, trash, openLogs, ++lastKeyId, KeyHead.getDefaultInstance());
        key.save(KeyHead.newBuilder()
                .setModel(model)
                .setKey(name)
                .setVersion(model(model).getVersionFloor())
                .addSegments(Segment.getDefaultInstance()));
        store.put(StoreKeys.name(key.id()), Format.HEAD.write(key.head()));
        key.log().append(settingsEntry(model(model).getSettings()));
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

    /** Later keys of its model start above its last version. */
    public void deleteKey(KeyState key, long lastVersion) {
        ModelState model = model(key.model());
        if (lastVersion > model.getVersionFloor()) {
            putModel(key.model(), model.toBuilder().setVersionFloor(lastVersion).build());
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
