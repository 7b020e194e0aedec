package io.gramline.streams.snapshot;

import io.gramline.core.codec.ReportCodec;
import io.gramline.core.codec.SettingsCodec;
import io.gramline.core.codec.TraceCodec;
import io.gramline.core.model.Model;
import io.gramline.core.model.Report;
import io.gramline.core.model.Scoreboard;
import io.gramline.core.settings.Settings;
import io.gramline.streams.RefusedException;
import io.gramline.streams.topic.ServedErrors;
import io.gramline.streams.v1.KeyStatus;
import io.gramline.streams.v1.KeyTally;
import io.gramline.streams.v1.ModelState;
import io.gramline.v1.GetHistoryResponse;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.SampleCounts;
import io.gramline.v1.VersionInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One model and its keys, as served. One thread writes; any may read. */
public final class ServedModel {
    private final String name;
    private final Supplier<Duration> silence;
    private final Map<Integer, ModelState> definitions = new HashMap<>();
    private final NavigableMap<String, ServedKey> keys = new ConcurrentSkipListMap<>();
    private volatile @Nullable ModelState definition;
    private final LongAdder predictedRows = new LongAdder();

    ServedModel(String name, Supplier<Duration> silence) {
        this.silence = silence;
        this.name = name;
    }

    /** A model exists while any partition defines it. */
    void define(int partition, @Nullable ModelState state) {
        definitions.compute(partition, (unused, old) -> state);
        definition = definitions.values().stream()
                .max(Comparator.comparingLong(ModelState::getRevision))
                .orElse(null);
    }

    void update(String key, UnaryOperator<ServedKey> change) {
        ServedKey changed = change.apply(key(key));
        keys.compute(key, (unused, old) -> changed.equals(ServedKey.NONE) ? null : changed);
    }

    boolean exists() {
        return definition != null;
    }

    boolean isEmpty() {
        return definition == null && keys.isEmpty();
    }

    /** All but the empty key. */
    Collection<ServedKey> namedKeys() {
        return keys.tailMap("", false).values();
    }

    long predictedRows() {
        return predictedRows.sum();
    }

    ServedKey key(String key) {
        return keys.getOrDefault(key, ServedKey.NONE);
    }

    public String name() {
        return name;
    }

    public ModelSettings settings() {
        return definition().getSettings();
    }

    /** The settings together with their revision. */
    public ModelState definition() {
        return Objects.requireNonNullElse(definition, ModelState.getDefaultInstance());
    }

    public void countPredictions(int rows) {
        predictedRows.add(rows);
    }

    /** Refuses a key that no sample has named. The empty key stands for the model, and passes. */
    public void requireKey(String key) {
        if (!key.isEmpty() && !keys.containsKey(key)) {
            throw RefusedException.noSamples(name, key);
        }
    }

    /** Returns the version that a key serves. */
    public long requireVersions(String key) {
        return requireServed(key).version();
    }

    private Served requireServed(String key) {
        Served served = key(key).served();
        if (served == null) {
            throw noSamples(key);
        }
        return served;
    }

    public GetHistoryResponse history(String key) {
        Served served = requireServed(key);
        return TraceCodec.toHistory(served.model()).setVersion(served.version()).build();
    }

    /** Refuses settings that would give another meaning to the samples that some key has learnt. */
    public void checkChange(ModelSettings changed) {
        Settings next = SettingsCodec.toSettings(changed);
        models().forEach(model -> model.layout().withSettings(next));
    }

    /** What each key serves. */
    public List<Model> models() {
        return keys.values().stream()
                .map(ServedKey::served)
                .filter(Objects::nonNull)
                .map(Served::model)
                .toList();
    }

    /** Tells of the keys that did not take the latest settings; empty if all did. */
    public String settingsProblem() {
        List<Map.Entry<String, ServedKey>> behind = keys.entrySet().stream()
                .filter(key -> !key.getValue().status().getSettingsProblem().isEmpty())
                .toList();
        if (behind.isEmpty()) {
            return "";
        }
        return RefusedException.describe(name, behind.get(0).getKey())
                + (behind.size() == 1 ? " keeps its" : " and " + (behind.size() - 1) + " more keep their")
                + " earlier settings: " + behind.get(0).getValue().status().getSettingsProblem();
    }

    /** The empty key describes the model as a whole. */
    public ModelInfo describe(String key) {
        requireKey(key);
        ServedKey own = key(key);
        ModelInfo.Builder info = describe(key, own).setSettings(settings());
        if (key.isEmpty()) {
            addTotals(info, own.served() == null);
            info.setSettingsProblem(settingsProblem());
        }
        return info.build();
    }

    /** Up to so many of the keys that have a version and hold a text in any case, in order, from a key on. */
    public List<ModelInfo> describeKeys(String from, String text, int most) {
        String wanted = text.toLowerCase(Locale.ROOT);
        return keys.tailMap(from, true).entrySet().stream()
                .filter(entry -> !entry.getKey().isEmpty() && entry.getValue().served() != null)
                .filter(entry -> entry.getKey().toLowerCase(Locale.ROOT).contains(wanted))
                .limit(most)
                .map(entry -> describe(entry.getKey(), entry.getValue())
                        .clearSettings()
                        .clearInForce()
                        .clearFeatures()
                        .clearHistoryFeatures()
                        .build())
                .toList();
    }

    /** Newest first. */
    public List<VersionInfo> versions(String key) {
        ServedKey own = key(key);
        long served = requireVersions(key);
        List<VersionInfo> versions = new ArrayList<>();
        for (VersionInfo version : own.status().getVersionsList()) {
            versions.add(
                    0,
                    version.toBuilder()
                            .setServed(version.getVersion() == served)
                            .setPinned(version.getVersion() == own.status().getPinned())
                            .build());
        }
        return versions;
    }

    RefusedException noSamples(String key) {
        String unreadable = key(key).unreadable();
        if (unreadable != null) {
            return new RefusedException(
                    RefusedException.Code.DATA_LOSS,
                    "the snapshot of " + RefusedException.describe(name, key) + " cannot be read: " + unreadable);
        }
        String other = keys.higherKey("");
        if (key.isEmpty() && other != null) {
            return new RefusedException(
                    RefusedException.Code.NOT_FOUND,
                    "model '" + name + "' has a learner for each key: name one, such as '" + other + "'");
        }
        return RefusedException.noSamples(name, key);
    }

    private ModelInfo.Builder describe(String key, ServedKey own) {
        Served served = own.served();
        KeyStatus status = own.status();
        ModelInfo.Builder info = served == null
                ? ModelInfo.newBuilder()
                : ReportCodec.toMessage(served.model().report()).setVersion(served.version());
        own.ageSeconds().ifPresent(info::setSnapshotAgeSeconds);
        info.setModel(name)
                .setKafkaSilenceSeconds((double) silence.get().toMillis() / 1e3)
                .setKey(key)
                .setSettingsProblem(status.getSettingsProblem())
                .setLatestVersion(Math.max(status.getLatestVersion(), info.getVersion()))
                .setPinned(status.getPinned() != 0)
                .setFailure(own.failure());
        return addTallies(info, List.of(own));
    }

    private void addTotals(ModelInfo.Builder info, boolean sumSamples) {
        Collection<ServedKey> named = namedKeys();
        List<Report> reports = named.stream()
                .map(ServedKey::served)
                .filter(Objects::nonNull)
                .map(served -> served.model().report())
                .toList();
        info.setKeys(reports.size()).setPredictedRows(predictedRows.sum()).setFailedKeys((int)
                named.stream().filter(key -> !key.failure().isEmpty()).count());
        if (sumSamples && !reports.isEmpty()) {
            info.setSamplesLearned(
                            reports.stream().mapToLong(Report::samplesLearned).sum())
                    .setSupportPoints(
                            reports.stream().mapToInt(Report::supportPoints).sum())
                    .setRecent(ReportCodec.toMessage(Scoreboard.recent(reports.stream()
                            .map(report -> report.progress().scoreboard())
                            .toList())));
            named.stream()
                    .flatMapToDouble(key -> key.ageSeconds().stream())
                    .min()
                    .ifPresent(info::setSnapshotAgeSeconds);
        }
        addTallies(info, keys.values());
    }

    private static ModelInfo.Builder addTallies(ModelInfo.Builder info, Collection<ServedKey> keys) {
        List<KeyTally> tallies =
                keys.stream().map(key -> key.status().getTally()).toList();
        SampleCounts.Builder total = SampleCounts.newBuilder();
        for (KeyTally tally : tallies) {
            tally.getCounts()
                    .getAllFields()
                    .forEach((field, count) -> total.setField(field, (Long) total.getField(field) + (Long) count));
        }
        return info.setCounts(total).setServed(ServedErrors.scores(tallies));
    }
}
