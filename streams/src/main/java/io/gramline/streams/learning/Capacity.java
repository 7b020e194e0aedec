package io.gramline.streams.learning;

import io.gramline.core.model.Model;
import io.gramline.streams.RefusedException;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.snapshot.ServedModel;
import io.gramline.streams.v1.KeySize;
import io.gramline.v1.ModelSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** How many models and keys a process's learners take on, and how much memory their snapshots may need. Thread-safe. */
public final class Capacity {
    private static final int MODELS = 1000;
    private static final int KEYS = 100_000;
    private static final double SNAPSHOT_SHARE = 0.35;

    /** A learner, its challenger, and the copies that a checkpoint and a snapshot make, for each pair of points. */
    private static final double PEAK_BYTES_PER_PAIR = 120;

    private static final int LIVE_BYTES_PER_PAIR = 16;

    /** By default four partitions share a cache of a quarter of the heap. */
    private static final int PARTITION_SHARE = 16;

    /** Storing or reading a learner copies it several times. */
    private static final int COPIES = 8;

    /** A learner keeps up to so many recent samples for each point of its budget, within these bounds. */
    private static final int KEPT_PER_POINT = 16, FEWEST_KEPT = 512, MOST_KEPT = 16_384;

    private final int mostModels;
    private final int mostKeys;
    private final long heapBytes;
    private final long mostBytes;
    private final int mostPoints;
    private final AtomicInteger keys = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    /** How many of this process's partitions define each model. */
    private final Map<String, Integer> models = new HashMap<>();

    Capacity(int mostModels, int mostKeys, long heapBytes) {
        this.mostModels = mostModels;
        this.mostKeys = mostKeys;
        this.heapBytes = heapBytes;
        mostBytes = (long) (SNAPSHOT_SHARE * (double) heapBytes);
        mostPoints = (int) Math.sqrt((double) heapBytes / PEAK_BYTES_PER_PAIR);
    }

    public static Capacity ofHeap(long heapBytes) {
        return new Capacity(MODELS, KEYS, heapBytes);
    }

    /**
     * What a key is charged. A partition keeps one learner in memory even if that outgrows its share of the cache, so
     * the excess counts too, with the two copies that a checkpoint makes.
     */
    long bytes(long points, int pointBytes) {
        long excess = LIVE_BYTES_PER_PAIR * points * points - heapBytes / PARTITION_SHARE;
        return Footprint.bytes(points, pointBytes) + 3 * Math.max(0, excess);
    }

    private long bytes(KeySize size) {
        return bytes(Footprint.points(size), size.getPointBytes());
    }

    /** What the learners, in whichever process, charge for all that is served. */
    private long bytes(Catalog catalog) {
        long charged = catalog.list("", Integer.MAX_VALUE).stream()
                .flatMap(model -> model.models().stream())
                .mapToLong(model -> bytes(Footprint.of(model)))
                .sum();
        return Math.max(charged, catalog.bytes());
    }

    /** The size of the largest stored learner that there is room to read. */
    public int mostLearnerBytes(Catalog catalog) {
        long most = Math.min(Integer.MAX_VALUE, heapBytes / COPIES);
        return (int) Math.max(most / COPIES, Math.min(most, mostBytes - bytes(catalog)));
    }

    /** Refuses, before a command is sent, keys that would not fit beside what is served. */
    public void checkImport(List<KeySize> imported, Catalog catalog) {
        imported.forEach(size -> checkLearner(Footprint.points(size), size.getPointBytes()));
        checkNewKeys(imported.size());
        checkGrowth(imported.stream().mapToLong(this::bytes).sum(), bytes(catalog));
    }

    /** The same for settings that would let a model's keys grow at once, from the samples that they keep. */
    public void checkSettings(ServedModel model, ModelSettings settings, Catalog catalog) {
        int budget = Footprint.budget(settings);
        long growth = 0;
        for (Model served : model.models()) {
            KeySize size = Footprint.of(served);
            growth += bytes(size.toBuilder().setBudget(budget).build()) - bytes(size);
        }
        if (growth > 0) {
            checkGrowth(growth, bytes(catalog));
        }
    }

    public void checkNewModel(int known) {
        if (known >= mostModels) {
            throw exhausted("the limit of " + mostModels + " models is reached; delete some, or give one model keys");
        }
    }

    /** Holds a model that a sample would create, in one step with the check, since partitions share the limit. */
    synchronized void claimModel(String name, Catalog catalog) {
        if (!models.containsKey(name) && catalog.find(name) == null) {
            checkNewModel(Math.max(models.size(), catalog.size()));
        }
        holdModel(name);
    }

    synchronized void holdModel(String name) {
        models.merge(name, 1, Integer::sum);
    }

    synchronized void releaseModel(String name) {
        models.computeIfPresent(name, (unused, holders) -> holders == 1 ? null : holders - 1);
    }

    void charge(int moreKeys, long moreBytes) {
        keys.addAndGet(moreKeys);
        bytes.addAndGet(moreBytes);
    }

    void checkNewKeys(int count) {
        if (keys.get() + count > mostKeys) {
            throw exhausted("the limit of " + mostKeys + " keys is reached; delete some");
        }
    }

    /** Refuses a learner that would exhaust the heap by itself. */
    void checkLearner(long points, int pointBytes) {
        if (points > mostPoints) {
            throw exhausted("the learner's heap has room for a budget of " + mostPoints + ", and not for " + points
                    + "; lower the budget, or raise -Xmx");
        }
        if (points * pointBytes > heapBytes / COPIES) {
            throw exhausted("the learner's heap has no room for " + points
                    + " support points as wide as these rows; send fewer features, lower the budget, or raise -Xmx");
        }
    }

    /** A learner bounds the numbers in its recent samples, but not their texts. */
    void checkTexts(int budget, int textBytes) {
        long kept = Math.max(FEWEST_KEPT, Math.min(MOST_KEPT, KEPT_PER_POINT * budget));
        if (kept * textBytes > heapBytes / COPIES) {
            throw exhausted("the learner's heap has no room for " + kept
                    + " recent samples with this much text; send less text, lower the budget, or raise -Xmx");
        }
    }

    /** Other processes' partitions are served here too, and only {@code servedBytes} tells of those. */
    void checkGrowth(long moreBytes, long servedBytes) {
        if (moreBytes > 0 && Math.max(bytes.get(), servedBytes) + moreBytes > mostBytes) {
            throw exhausted("the models would pass the " + (mostBytes >> 20)
                    + " MiB that they may take; delete some, lower their budgets, or raise -Xmx");
        }
    }

    private static RefusedException exhausted(String message) {
        return new RefusedException(RefusedException.Code.RESOURCE_EXHAUSTED, message);
    }
}
