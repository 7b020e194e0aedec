package io.gramline.streams.snapshot;

import io.gramline.core.model.Uncertainty;
import io.gramline.streams.RefusedException;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The models that this process serves. One thread writes; any may read, with no lock and no wait. */
public final class Catalog {
    /** What answers for a key: its own model, or its model's fallback. */
    public record Answer(
            ServedModel owner, Served served, @Nullable PackedUncertainty packed, boolean fallback) {
        public @Nullable Uncertainty uncertainty() {
            return packed == null ? null : packed.get();
        }
    }

    private final NavigableMap<String, ServedModel> models = new ConcurrentSkipListMap<>();
    private final PartitionTotals partitions = new PartitionTotals();

    private volatile int size;
    private volatile long bytes;
    private volatile long heardNanos = System.nanoTime();

    /** The number of models. */
    public int size() {
        return size;
    }

    /** The stored size of all snapshots, which is about what they take in memory. */
    public long bytes() {
        return bytes;
    }

    void setBytes(long total) {
        bytes = total;
    }

    public PartitionTotals partitions() {
        return partitions;
    }

    /** For how long nothing has come from Kafka, not even word that there is nothing new. */
    public Duration silence() {
        return Duration.ofNanos(System.nanoTime() - heardNanos);
    }

    void heard() {
        heardNanos = System.nanoTime();
    }

    public @Nullable ServedModel find(String model) {
        ServedModel found = models.get(model);
        return found != null && found.exists() ? found : null;
    }

    public @Nullable Answer find(String model, String key) {
        ServedModel found = find(model);
        if (found == null) {
            return null;
        }
        ServedKey own = found.key(key);
        boolean fallback = own.served() == null
                && own.unreadable() == null
                && found.settings().getFallback();
        ServedKey answering = fallback ? found.key("") : own;
        return answering.served() == null
                ? null
                : new Answer(found, answering.served(), answering.uncertainty(), fallback);
    }

    /** The newest version that a key has published, or 0. */
    public long latestVersion(String model, String key) {
        ServedModel found = models.get(model);
        return found == null ? 0 : found.key(key).latestVersion();
    }

    public ServedModel require(String model) {
        ServedModel found = find(model);
        if (found == null) {
            throw RefusedException.noModel(model);
        }
        return found;
    }

    public Answer require(String model, String key) {
        Answer answer = find(model, key);
        if (answer == null) {
            throw require(model).noSamples(key);
        }
        return answer;
    }

    /** Up to so many models in order of name, from a name on. */
    public List<ServedModel> list(String from, int most) {
        return models.tailMap(from, true).values().stream()
                .filter(ServedModel::exists)
                .limit(most)
                .toList();
    }

    void update(String name, Consumer<ServedModel> change) {
        ServedModel model = models.computeIfAbsent(name, unused -> new ServedModel(name, this::silence));
        change.accept(model);
        if (model.isEmpty()) {
            models.remove(name);
        }
        size = models.size();
    }
}
