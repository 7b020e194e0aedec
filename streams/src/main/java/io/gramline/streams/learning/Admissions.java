package io.gramline.streams.learning;

import io.gramline.core.feature.Layout;
import io.gramline.core.sample.Observation;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.v1.KeyHead;
import io.gramline.streams.v1.KeyHeadOrBuilder;
import io.gramline.streams.v1.KeySize;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Sample;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Holds one partition to the process's {@link Capacity}. A key is charged for the support points that its log could
 * give it, so a sample is refused when it arrives. What only a learner can tell, a wider row or another budget, is
 * charged before the learner changes.
 */
final class Admissions {
    /** Rows vary, and a key that has filled its budget should learn on when memory is full. */
    private static final double WIDTH_SLACK = 1.25;

    private final PartitionStore store;
    private final Capacity capacity;
    private final Catalog catalog;
    private final Map<KeyState, Long> charged = new HashMap<>();
    private final Set<String> models = new HashSet<>();

    Admissions(PartitionStore store, LearnerSetup setup) {
        this.store = store;
        capacity = setup.capacity();
        catalog = setup.catalog();
        store.keys().forEach(this::recharge);
        store.models(state -> !state.getDeleted()).forEach(this::hold);
    }

    /** Counts only the models that commands made, which all partitions know, so that all decide alike. */
    void admitCommand(String model, ModelSettings settings) {
        if (store.model(model).getRevision() == 0) {
            capacity.checkNewModel(
                    store.models(state -> state.getRevision() > 0).size());
        }
        capacity.checkLearner(Footprint.budget(settings), 0);
        hold(model);
    }

    /** For a model that a sample creates. */
    void admitModel(String model) {
        if (!models.contains(model)) {
            capacity.claimModel(model, catalog);
            models.add(model);
        }
    }

    private void hold(String model) {
        if (models.add(model)) {
            capacity.holdModel(model);
        }
    }

    void release(String model) {
        if (models.remove(model)) {
            capacity.releaseModel(model);
        }
    }

    void checkNewKey() {
        capacity.checkNewKeys(1);
        capacity.checkGrowth(Footprint.KEY_BYTES, catalog.bytes());
    }

    /** Charges a new key, for the budget of the settings that its log starts with. */
    void created(KeyState key) {
        setBudget(key, Footprint.budget(store.model(key.model()).getSettings()));
    }

    /** Refuses a sample that could add a support point for which there is no room. */
    void admit(KeyState key, Sample sample) {
        long points = samples(key, key.head()) + 1;
        if (points > budget(key.head())) {
            return;
        }
        int known = key.head().getPointBytes();
        int pointBytes = known > 0 ? known : Footprint.pointBytes(sample);
        grow(key, points, pointBytes);
        if (known == 0) {
            key.save(key.head().toBuilder().setPointBytes(pointBytes));
        }
    }

    /** Refuses a sample that would widen a key's support points past the room that there is. */
    void admitWidth(KeyState key, Layout layout, Observation sample) {
        int textBytes = Footprint.textBytes(sample.row());
        if (textBytes > 0) {
            capacity.checkTexts(layout.settings().budget(), textBytes);
        }
        int pointBytes = Footprint.pointBytes(layout, textBytes);
        if (pointBytes > WIDTH_SLACK * key.head().getPointBytes()) {
            resize(key, key.head().toBuilder().setPointBytes(pointBytes));
        }
    }

    void admitBudget(KeyState key, int budget) {
        if (budget != key.head().getBudget()) {
            // A pinned version is served at its own size, whatever the learner does.
            boolean pinned = key.head().getPinned() != 0;
            resize(key, key.head().toBuilder().setBudget(pinned ? Math.max(budget, budget(key.head())) : budget));
        }
    }

    /** For a version that is to be served again, and may be from a larger budget. */
    void admitVersion(KeyState key, int budget) {
        admitBudget(key, Math.max(budget, budget(key.head())));
    }

    void admitImport(KeyState key, KeySize size) {
        resize(
                key,
                key.head().toBuilder()
                        .setBudget(size.getBudget())
                        .setImportedSamples(size.getSamples())
                        .setPointBytes(size.getPointBytes()));
    }

    /** Charges for a budget that is in force already. */
    void setBudget(KeyState key, int budget) {
        key.save(key.head().toBuilder().setBudget(budget));
        recharge(key);
    }

    private void resize(KeyState key, KeyHead.Builder head) {
        grow(key, points(key, head), head.getPointBytes());
        key.save(head);
    }

    private void grow(KeyState key, long points, int pointBytes) {
        long bytes = capacity.bytes(points, pointBytes);
        long more = bytes - charged.getOrDefault(key, 0L);
        if (more > 0) {
            capacity.checkLearner(points, pointBytes);
            capacity.checkGrowth(more, catalog.bytes());
        }
        charge(key, bytes);
    }

    private void recharge(KeyState key) {
        charge(key, capacity.bytes(points(key, key.head()), key.head().getPointBytes()));
    }

    void release(KeyState key) {
        Long bytes = charged.remove(key);
        if (bytes != null) {
            capacity.charge(-1, -bytes);
        }
    }

    void close() {
        List.copyOf(charged.keySet()).forEach(this::release);
        List.copyOf(models).forEach(this::release);
    }

    private void charge(KeyState key, long bytes) {
        Long before = charged.put(key, bytes);
        capacity.charge(before == null ? 1 : 0, before == null ? bytes : bytes - before);
    }

    private long points(KeyState key, KeyHeadOrBuilder head) {
        return Math.min(budget(head), samples(key, head));
    }

    /** The log's first entry is the key's settings. */
    private static long samples(KeyState key, KeyHeadOrBuilder head) {
        return Math.max(0, key.log().next() - 1) + head.getImportedSamples();
    }

    private int budget(KeyHeadOrBuilder head) {
        return head.getBudget() > 0
                ? head.getBudget()
                : Footprint.budget(store.model(head.getModel()).getSettings());
    }
}
