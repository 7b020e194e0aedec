package io.gramline.streams.snapshot;

import io.gramline.core.model.Progress;
import io.gramline.core.model.Scoreboard;
import io.gramline.v1.SampleCounts;
import io.gramline.v1.VersionInfo;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One model's figures over all its keys, at one moment. Unlike a description, it computes nothing from support points. */
public final class ModelHealth {
    private final String name;
    private final long predictedRows;
    private final List<ServedKey> keys;
    /** Without a fallback, which learns the other keys' samples a second time. */
    private final List<ServedKey> learners;

    private final Scoreboard.Accuracy recent;

    public ModelHealth(ServedModel model) {
        name = model.name();
        predictedRows = model.predictedRows();
        List<ServedKey> named = List.copyOf(model.namedKeys());
        keys = Stream.concat(Stream.of(model.key("")), named.stream()).toList();
        learners = model.settings().getFallback() && !named.isEmpty() ? named : keys;
        recent = Scoreboard.recent(progress(learners).map(Progress::scoreboard).toList());
    }

    private static Stream<Progress> progress(List<ServedKey> keys) {
        return served(keys).map(served -> served.model().progress());
    }

    private static Stream<Served> served(List<ServedKey> keys) {
        return keys.stream().map(ServedKey::served).filter(Objects::nonNull);
    }

    private static Stream<VersionInfo> newest(List<ServedKey> keys) {
        return keys.stream()
                .map(ServedKey::status)
                .filter(status -> status.getVersionsCount() > 0)
                .map(status -> status.getVersions(status.getVersionsCount() - 1));
    }

    public String name() {
        return name;
    }

    /** By the newest versions, so it goes on rising under a pin. */
    public long samplesLearned() {
        return newest(learners).mapToLong(VersionInfo::getSamplesLearned).sum();
    }

    /** By this process. */
    public long predictedRows() {
        return predictedRows;
    }

    public long count(ToLongFunction<SampleCounts> count) {
        return keys.stream()
                .map(key -> key.status().getTally().getCounts())
                .mapToLong(count)
                .sum();
    }

    public long events(ToLongFunction<Progress> count) {
        return progress(keys).mapToLong(count).sum();
    }

    /** The empty key counts too. */
    public long servedKeys() {
        return served(keys).count();
    }

    public long failedKeys() {
        return keys.stream().filter(key -> !key.failure().isEmpty()).count();
    }

    public long pinnedKeys() {
        return keys.stream().filter(key -> key.status().getPinned() != 0).count();
    }

    public long supportPoints() {
        return served(keys)
                .mapToLong(served -> served.model().report().supportPoints())
                .sum();
    }

    /** Of the newest version that any key serves. Empty before the first. */
    public OptionalDouble snapshotAgeSeconds() {
        return keys.stream().flatMapToDouble(key -> key.ageSeconds().stream()).min();
    }

    public Scoreboard.Accuracy recent() {
        return recent;
    }
}
