package io.gramline.server.api;

import io.gramline.streams.RefusedException;
import io.gramline.streams.client.CommandSender;
import io.gramline.streams.client.DeadLetters;
import io.gramline.streams.client.Exports;
import io.gramline.streams.client.Imports;
import io.gramline.streams.client.LagMeter;
import io.gramline.streams.client.SampleWriter;
import io.gramline.streams.learning.Capacity;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.snapshot.SnapshotReader;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.utils.ThreadUtils;

/** The Kafka clients and the threads that the operations share. */
public final class Backend implements AutoCloseable {
    private static final int BLOCKING_THREADS = 16;
    private static final int WAITING_CALLS = 1024;
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

    final Layout layout;
    final SnapshotReader snapshots;
    final CommandSender commands;
    final DeadLetters deadLetters;
    final Exports exports;
    final Imports imports;

    /** What the learners are taken to have, since all processes should have the same heap. */
    final Capacity capacity = Capacity.ofHeap(Runtime.getRuntime().maxMemory());

    final SampleWriter samples;
    final LagMeter lag;
    final WriteQueue writes = new WriteQueue();

    /** For the work that is too long for a transport's thread. */
    final ExecutorService workers =
            pool("gramline-predictions-%d", Runtime.getRuntime().availableProcessors());
    /** For the calls that wait on Kafka or the learners. */
    final ExecutorService blocking = pool("gramline-calls-%d", BLOCKING_THREADS);

    private final Producer<byte[], byte[]> producer;

    public Backend(KafkaClients clients, Admin admin, Layout layout, SnapshotReader snapshots) {
        this.layout = layout;
        this.snapshots = snapshots;
        producer = clients.producer();
        samples = new SampleWriter(producer, layout);
        commands = new CommandSender(clients, producer, admin, layout, snapshots.waits());
        deadLetters = new DeadLetters(clients, layout);
        exports = new Exports(clients, layout, commands);
        imports = new Imports(clients, layout, commands, snapshots, capacity);
        lag = new LagMeter(clients, admin, layout.topics(), snapshots.catalog().partitions());
    }

    /** Daemon threads behind a bounded queue. */
    public static ExecutorService pool(String name, int threads) {
        return new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(WAITING_CALLS),
                ThreadUtils.createThreadFactory(name, true));
    }

    public boolean isReady() {
        return snapshots.loaded().isDone() && !snapshots.loaded().isCompletedExceptionally();
    }

    public OptionalLong lag() {
        return lag.samples();
    }

    void requireReady() {
        if (!isReady()) {
            throw new RefusedException(RefusedException.Code.UNAVAILABLE, "the server is still loading its models");
        }
    }

    Catalog catalog() {
        requireReady();
        return snapshots.catalog();
    }

    @Override
    public void close() {
        lag.close();
        workers.shutdownNow();
        blocking.shutdownNow();
        writes.close(CLOSE_TIMEOUT);
        producer.close(CLOSE_TIMEOUT);
    }
}
