package io.gramline.server.metrics;

import io.gramline.core.model.Progress;
import io.gramline.core.model.Scores;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.snapshot.ModelHealth;
import io.gramline.v1.SampleCounts;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The series of each model. They are read from the catalog at each scrape, so they come and go with their models. */
final class ModelSeries implements MultiCollector {
    private record Count(String name, String help, ToLongFunction<ModelHealth> total) {}

    private record Level(String name, String help, Function<ModelHealth, OptionalDouble> value) {
        static Level whole(String name, String help, ToLongFunction<ModelHealth> value) {
            return new Level(name, help, model -> OptionalDouble.of((double) value.applyAsLong(model)));
        }
    }

    private static final List<Count> COUNTS = List.of(
            new Count("samples_learned", "Samples learnt.", ModelHealth::samplesLearned),
            new Count(
                    "samples_rejected",
                    "Samples that were dead-lettered.",
                    model -> model.count(SampleCounts::getRejected)),
            new Count(
                    "samples_repeated",
                    "Samples skipped because their id had been seen.",
                    model -> model.count(SampleCounts::getRepeats)),
            new Count("rows_predicted", "Rows that calls to this process have answered.", ModelHealth::predictedRows),
            new Count(
                    "rows_scored",
                    "Rows scored from Kafka, or remembered by Predict.",
                    model -> model.count(SampleCounts::getScored)),
            new Count("rows_joined", "Rows that met their label.", model -> model.count(SampleCounts::getJoined)),
            new Count(
                    "rows_expired",
                    "Rows whose label did not come in time.",
                    model -> model.count(SampleCounts::getExpiredRows)),
            new Count("drifts", "Sudden rises of a key's error.", model -> model.events(Progress::drifts)),
            new Count(
                    "tuning_rounds",
                    "Rounds of tuning that have ended.",
                    model -> model.events(Progress::tuningRounds)),
            new Count(
                    "refactorisations",
                    "Inverses computed afresh against rounding.",
                    model -> model.events(Progress::refactorisations)));

    private static final List<Level> LEVELS = List.of(
            Level.whole("model_keys", "Keys that are served, the empty key too.", ModelHealth::servedKeys),
            Level.whole(
                    "model_failed_keys",
                    "Keys that have stopped learning, or whose snapshot cannot be read.",
                    ModelHealth::failedKeys),
            Level.whole("model_pinned_keys", "Keys that serve a pinned version.", ModelHealth::pinnedKeys),
            Level.whole("model_support_points", "Support points over all keys.", ModelHealth::supportPoints),
            new Level(
                    "model_snapshot_age_seconds",
                    "Age of the newest version that any key serves.",
                    ModelHealth::snapshotAgeSeconds),
            new Level(
                    "model_error",
                    "Recent test-then-train RMSE, or a classifier's error rate.",
                    model -> error(model.recent().model())),
            new Level(
                    "model_baseline_error",
                    "The same error for the better naive rule.",
                    model -> error(model.recent().baseline())),
            new Level(
                    "model_coverage_ratio",
                    "The share of recent labels inside the 90% interval.",
                    model -> model.recent().model().coverage()));

    /** A model's totals fall at a rollback or when a key is deleted, and Prometheus would take a fall for a restart. */
    private static final class Rise {
        long last;
        long risen;

        long to(long total) {
            risen += Math.max(0, total - last);
            last = total;
            return risen;
        }
    }

    private final Catalog catalog;
    private final Map<String, Map<Count, Rise>> rises = new HashMap<>();

    ModelSeries(Catalog catalog) {
        this.catalog = catalog;
        for (ModelHealth model : models()) {
            COUNTS.forEach(count -> rise(model, count).last = count.total().applyAsLong(model));
        }
    }

    private static OptionalDouble error(Scores scores) {
        return scores.rmse().isPresent() ? scores.rmse() : scores.errorRate();
    }

    private List<ModelHealth> models() {
        return catalog.list("", Integer.MAX_VALUE).stream()
                .map(ModelHealth::new)
                .toList();
    }

    private Rise rise(ModelHealth model, Count count) {
        return rises.computeIfAbsent(model.name(), name -> new IdentityHashMap<>())
                .computeIfAbsent(count, unused -> new Rise());
    }

    @Override
    public synchronized MetricSnapshots collect() {
        List<ModelHealth> models = models();
        rises.keySet().retainAll(models.stream().map(ModelHealth::name).collect(Collectors.toSet()));
        return new MetricSnapshots(Stream.concat(
                        COUNTS.stream().map(count -> counter(count, models)),
                        LEVELS.stream().map(level -> gauge(level, models)))
                .toList());
    }

    private MetricSnapshot counter(Count count, List<ModelHealth> models) {
        CounterSnapshot.Builder series =
                CounterSnapshot.builder().name("gramline_" + count.name()).help(count.help());
        for (ModelHealth model : models) {
            long risen = rise(model, count).to(count.total().applyAsLong(model));
            series.dataPoint(new CounterDataPointSnapshot((double) risen, labels(model), null, 0));
        }
        return series.build();
    }

    private static MetricSnapshot gauge(Level level, List<ModelHealth> models) {
        GaugeSnapshot.Builder series =
                GaugeSnapshot.builder().name("gramline_" + level.name()).help(level.help());
        for (ModelHealth model : models) {
            level.value()
                    .apply(model)
                    .ifPresent(value -> series.dataPoint(new GaugeDataPointSnapshot(value, labels(model), null)));
        }
        return series.build();
    }

    private static Labels labels(ModelHealth model) {
        return Labels.of("model", model.name());
    }
}
