package io.gramline.streams.snapshot;

import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the snapshots topic on a thread of its own. While Kafka is away, the catalog stays as it is. */
public final class SnapshotReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotReader.class);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration LOADING_POLL = Duration.ofMillis(50);
    private static final Duration WORRYING_SILENCE = Duration.ofSeconds(10);

    private final Catalog catalog = new Catalog();
    private final Waits waits = new Waits();
    private final SnapshotDecoder decoder = new SnapshotDecoder(catalog, waits);
    private final CompletableFuture<Void> loaded = new CompletableFuture<>();
    private final Consumer<String, byte[]> consumer;
    private final List<TopicPartition> partitions;
    private final Thread thread = new Thread(this::run, "gramline-snapshots");
    private volatile boolean closed;
    private boolean warned;

    public SnapshotReader(KafkaClients clients, Layout layout) {
        consumer = clients.consumer();
        partitions = IntStream.range(0, layout.partitions())
                .mapToObj(partition -> new TopicPartition(layout.topics().snapshots(), partition))
                .toList();
        thread.setDaemon(true);
        thread.start();
    }

    public Catalog catalog() {
        return catalog;
    }

    public Waits waits() {
        return waits;
    }

    /** Completes once the catalog has all that had been committed at the start. */
    public CompletableFuture<Void> loaded() {
        return loaded;
    }

    private void run() {
        try {
            load();
            catalog.heard();
            loaded.complete(null);
            while (!closed) {
                follow();
            }
        } catch (RuntimeException | Error e) {
            if (!loaded.completeExceptionally(e) && !closed) {
                LOG.error("Snapshots are no longer read, so the models served will not change", e);
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private void load() {
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            poll(LOADING_POLL);
        }
        decoder.flush();
    }

    private void follow() {
        try {
            if (!poll(POLL)) {
                // An empty poll looks the same whether Kafka is idle or away.
                consumer.endOffsets(partitions, POLL);
            }
            decoder.flush();
            catalog.heard();
            if (warned) {
                LOG.info("Kafka answers again");
                warned = false;
            }
        } catch (TimeoutException e) {
            if (!warned && catalog.silence().compareTo(WORRYING_SILENCE) > 0) {
                LOG.warn(
                        "Kafka has not answered for {} s; the models already loaded are still served",
                        catalog.silence().toSeconds());
                warned = true;
            }
        } catch (WakeupException e) {
            throw e;
        } catch (KafkaException e) {
            LOG.warn("Cannot read snapshots, and will try again: {}", e.getMessage());
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /** Returns whether anything came. */
    private boolean poll(Duration timeout) {
        ConsumerRecords<String, byte[]> records = consumer.poll(timeout);
        for (ConsumerRecord<String, byte[]> record : records) {
            if (record.key() != null) {
                decoder.accept(record.partition(), record.key(), record.value());
            }
        }
        return !records.isEmpty();
    }

    @Override
    public void close() {
        closed = true;
        consumer.wakeup();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
