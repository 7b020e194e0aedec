package io.gramline.server.metrics;

import io.gramline.server.ServerOptions;
import io.gramline.server.api.Backend;
import io.gramline.server.api.PredictionApi;
import io.gramline.streams.Learners;
import io.gramline.streams.snapshot.Catalog;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import io.micrometer.core.instrument.binder.system.DiskSpaceMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

/** The series of one server. No label holds anything that a caller chose, but for the names of models that exist. */
public final class Metrics implements AutoCloseable {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private @Nullable KafkaStreamsMetrics kafkaStreams;

    public Metrics(String version, ServerOptions.Role role, Path dataDir) {
        // The clients beneath Kafka Streams have a thousand series more.
        registry.config()
                .meterFilter(MeterFilter.deny(
                        id -> id.getName().startsWith("kafka.") && !id.getName().startsWith("kafka.stream.")));
        Gauge.builder("gramline.build.info", () -> 1)
                .description("Always 1. Its labels describe this process.")
                .tags("version", version, "role", role.toString())
                .register(registry);
        Stream.of(
                        collections,
                        new JvmMemoryMetrics(),
                        new ProcessorMetrics(),
                        new UptimeMetrics(),
                        new FileDescriptorMetrics(),
                        new DiskSpaceMetrics(dataDir.toFile()))
                .forEach(binder -> binder.bindTo(registry));
    }

    /** Call it once the models are loaded, since counts start from what they have then. */
    public void watchServing(Catalog catalog, Backend backend, PredictionApi predictions) {
        registry.getPrometheusRegistry().register(new ModelSeries(catalog));
        gauge(
                "lag.samples",
                "Samples on Kafka that are not yet served. NaN while Kafka does not answer.",
                () -> backend.lag().stream().asDoubleStream().findAny().orElse(Double.NaN));
        gauge(
                "kafka.silence.seconds",
                "Time since this process last heard from Kafka.",
                () -> (double) catalog.silence().toMillis() / 1e3);
        gauge("models", "Models that exist.", catalog::size);
        gauge("snapshots.bytes", "About the memory that the served models take.", () -> (double) catalog.bytes());
        long earlier = catalog.partitions().deadLetters();
        counter("dead.letters", "Records that any learner dead-lettered, those that name no model too.", () ->
                (double) (catalog.partitions().deadLetters() - earlier));
        counter("forgotten.rows", "Rows that Predict was asked to remember, and that did not reach Kafka.", () ->
                (double) predictions.forgottenRows());
    }

    public void watchLearning(Learners learners) {
        counter("retention.losses", "Times that records were found removed from Kafka before they were learnt.", () ->
                (double) learners.retentionLosses());
        gauge(
                "learner.running",
                "1 while this process learns; 0 while it starts, rebalances or restores.",
                () -> learners.streams().state() == KafkaStreams.State.RUNNING ? 1 : 0);
        kafkaStreams = new KafkaStreamsMetrics(learners.streams());
        kafkaStreams.bindTo(registry);
    }

    private void gauge(String name, String help, DoubleSupplier value) {
        Gauge.builder("gramline." + name, value::getAsDouble).description(help).register(registry);
    }

    private void counter(String name, String help, DoubleSupplier value) {
        // Micrometer holds the first argument only weakly.
        FunctionCounter.builder("gramline." + name, this, unused -> value.getAsDouble())
                .description(help)
                .register(registry);
    }

    /** The method must come from a fixed set, and never from a request. */
    public CallMetrics calls(String protocol, String method, boolean timed) {
        return new CallMetrics(registry, protocol, method, timed);
    }

    public String scrape() {
        return registry.scrape(CONTENT_TYPE);
    }

    @Override
    public void close() {
        if (kafkaStreams != null) {
            kafkaStreams.close();
        }
        collections.close();
        registry.close();
    }
}
