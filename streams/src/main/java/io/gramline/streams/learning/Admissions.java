package io.gramline.streams.learning;

import com.google.protobuf.Value;
import io.gramline.core.settings.Settings;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.state.PartitionStore;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Sample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds one partition to the process's {@link Capacity}. A key is charged for the support points that its log could
 * give it, so a sample is refused when it arrives, and never after it has been logged.
 */
final class Admissions {
    private static final long KEY_BYTES = 12 << 10;
    private static final int POINT_BYTES = 100;
    /** A value is held raw and encoded in the model, and raw in its uncertainty. */
    private static final int VALUE_BYTES = 24;
    /** Text becomes a column for each category. */
    private static final int TEXT_BYTES = 128;

    private static final int PAIR_BYTES = 4;

    private final PartitionStore store;
    private final Capacity capacity;
    private final Catalog catalog;
    private final Map<KeyState, Long> charged = new HashMap<>();

    Admissions(PartitionStore store, LearnerSetup setup) {
        this.store = store;
        capacity = setup.capacity();
        catalog = setup.catalog();
        store.keys().forEach(this::recharge);
    }

    /** Counts only the models that commands made, which all partitions know, so that all decide alike. */
    void checkCommand(String model, ModelSettings settings) {
        if (store.model(model).getRevision() == 0) {
            capacity.checkNewModel(store.countModels(state -> state.getRevision() > 0));
        }
        capacity.checkPoints(budget(settings));
    }

    void checkNewKey(String model) {
        capacity.checkNewKey();
        capacity.checkGrowth(KEY_BYTES, catalog.bytes());
        if (store.model(model).getDeleted() && catalog.find(model) == null) {
            capacity.checkNewModel(Math.max(catalog.size(), store.countModels(state -> !state.getDeleted())));
        }
    }

    /** Refuses a sample that could add a support point for which there is no room. */
    void admit(KeyState key, Sample sample) {
        // The log's first entry is the key's settings, so this counts the new sample.
        long points = key.next();
        if (points > budget(key)) {
            return;
        }
        capacity.checkPoints(points);
        int pointBytes = key.head().getPointBytes() > 0 ? key.head().getPointBytes() : pointBytes(sample);
        long bytes = bytes(points, pointBytes);
        capacity.checkGrowth(bytes - charged.getOrDefault(key, 0L), catalog.bytes());
        if (key.head().getPointBytes() == 0) {
            key.save(key.head().toBuilder().setPointBytes(pointBytes));
        }
        charge(key, bytes);
    }

    /** For a key that is new, or whose budget may have changed. */
    void recharge(KeyState key) {
        charge(key, bytes(Math.min(budget(key), key.next() - 1), key.head().getPointBytes()));
    }

    void release(KeyState key) {
        Long bytes = charged.remove(key);
        if (bytes != null) {
            capacity.charge(-1, -bytes);
        }
    }

    void close() {
        List.copyOf(charged.keySet()).forEach(this::release);
    }

    private void charge(KeyState key, long bytes) {
        Long before = charged.put(key, bytes);
        capacity.charge(before == null ? 1 : 0, before == null ? bytes : bytes - before);
    }

    private int budget(KeyState key) {
        return budget(store.model(key.model()).getSettings());
    }

    private static int budget(ModelSettings settings) {
        return settings.hasBudget() ? settings.getBudget() : Settings.DEFAULTS.budget();
    }

    private static long bytes(long points, int pointBytes) {
        return KEY_BYTES + points * pointBytes + points * points * PAIR_BYTES;
    }

    private static int pointBytes(Sample sample) {
        int values = sample.getVectorCount()
                + sample.getFeaturesCount()
                + sample.getLabel().getListValue().getValuesCount();
        int texts = sample.getFeaturesMap().values().stream()
                .filter(Value::hasStringValue)
                .mapToInt(text -> TEXT_BYTES + 2 * text.getStringValue().length())
                .sum();
        return POINT_BYTES + VALUE_BYTES * values + texts;
    }
}
