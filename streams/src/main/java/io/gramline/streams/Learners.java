package io.gramline.streams;

import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.learning.Capacity;
import io.gramline.streams.learning.Gaps;
import io.gramline.streams.learning.LearnerSetup;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.utils.ThreadUtils;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.MissingSourceTopicException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The learning half of a process: the topology on its stream threads, and the workers that tune. */
public final class Learners implements AutoCloseable {
    /**
     * How learners run in this process.
     *
     * @param soleLearner whether no other process can ever learn from these topics, as with an embedded broker
     */
    public record Options(Path stateDir, boolean autoCreate, boolean soleLearner) {}

    private static final Logger LOG = LoggerFactory.getLogger(Learners.class);
    /** The rest of the heap is for served models, Kafka's buffers and garbage. */
    private static final double CACHE_SHARE = 0.25;

    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(20);

    private final KafkaStreams streams;
    private final ExecutorService tuning;
    private final Options options;
    private final RetentionAlarm retention;

    /** {@code fatal} is told why, if learning stops for good. */
    public Learners(KafkaClients clients, Layout layout, Catalog catalog, Options options, Consumer<String> fatal) {
        this.options = options;
        LocalState.loadRocksDb();
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        // At least two, so that one long round does not hold up the first samples of every new key.
        tuning = Executors.newFixedThreadPool(
                Math.max(2, threads), ThreadUtils.createThreadFactory("gramline-tuning-%d", true));
        long heap = Runtime.getRuntime().maxMemory();
        LearnerSetup setup = new LearnerSetup(
                layout,
                catalog,
                tuning,
                options.autoCreate(),
                (long) (CACHE_SHARE * heap),
                Capacity.ofHeap(heap),
                new Gaps());
        StreamsConfig config = config(clients, layout, Math.min(threads, layout.partitions()));
        retention = new RetentionAlarm(config.getKafkaClientSupplier(), layout.topics());
        streams = new KafkaStreams(LearnerTopology.build(setup), config, retention);
        streams.setUncaughtExceptionHandler(failure -> respond(failure, fatal));
        streams.setStateListener((now, before) -> {
            if (now == KafkaStreams.State.ERROR) {
                fatal.accept("Kafka Streams has shut down; the log says why");
            }
        });
    }

    public void start() {
        if (!options.soleLearner()) {
            // Others may have changed these partitions meanwhile, and their tombstones may be gone.
            streams.cleanUp();
        }
        LocalState.discardUnclosed(options.stateDir());
        streams.start();
    }

    /** To be looked at, not started or closed. */
    public KafkaStreams streams() {
        return streams;
    }

    /** How often this process has found that records were removed before they were learnt. */
    public long retentionLosses() {
        return retention.raised();
    }

    private StreamsConfig config(KafkaClients clients, Layout layout, int threads) {
        Map<String, Object> defaults = new HashMap<>();
        defaults.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, threads);
        // Only for housekeeping: CommitPace asks for the commits that anyone waits for.
        defaults.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 2000);
        // Ticks happen only between polls.
        defaults.put(StreamsConfig.POLL_MS_CONFIG, 10);
        defaults.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, StoreTuning.class);
        // No order holds between source topics, and checking whether to wait for one costs a third of the thread.
        defaults.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
        // A partition would otherwise buffer 1,000 records, whatever their size.
        defaults.put("buffered.records.per.partition", 0);
        defaults.put(StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG, 60_000);
        // A new learner copies a large state first, and takes over at the next of these checks. A minute is the least.
        defaults.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        // Kafka Streams lifts only the time limit from its repartition, and a cluster may set one on size.
        defaults.put(StreamsConfig.topicPrefix("retention.bytes"), "-1");
        defaults.put(StreamsConfig.producerPrefix("batch.size"), KafkaClients.BATCH_BYTES);
        defaults.put(StreamsConfig.producerPrefix("transaction.timeout.ms"), 30_000);
        defaults.put(StreamsConfig.consumerPrefix("fetch.max.wait.ms"), 50);
        defaults.put(StreamsConfig.mainConsumerPrefix("session.timeout.ms"), 10_000);
        defaults.put(StreamsConfig.mainConsumerPrefix("heartbeat.interval.ms"), 1000);
        if (options.soleLearner()) {
            // After a crash the new process takes the old one's place, without waiting for it to time out.
            defaults.put(StreamsConfig.mainConsumerPrefix("group.instance.id"), "sole-learner");
        }
        return new StreamsConfig(clients.properties(
                defaults,
                Map.of(
                        StreamsConfig.APPLICATION_ID_CONFIG,
                        layout.topics().application(),
                        StreamsConfig.PROCESSING_GUARANTEE_CONFIG,
                        StreamsConfig.EXACTLY_ONCE_V2,
                        StreamsConfig.PRODUCTION_EXCEPTION_HANDLER_CLASS_CONFIG,
                        FailedWrites.class,
                        StreamsConfig.STATE_DIR_CONFIG,
                        options.stateDir().toString())));
    }

    /** A new thread starts again from the last commit, which mends all but a few causes. */
    private static StreamThreadExceptionResponse respond(Throwable failure, Consumer<String> fatal) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof StoredFormatException
                    || cause instanceof MissingSourceTopicException
                    || cause instanceof AuthenticationException
                    || cause instanceof AuthorizationException
                    || cause instanceof LinkageError
                    || cause instanceof OutOfMemoryError) {
                fatal.accept(cause.toString());
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            }
        }
        LOG.error("A learner thread failed, and starts again from its last commit", failure);
        LockSupport.parkNanos(RETRY_PAUSE.toNanos());
        return StreamThreadExceptionResponse.REPLACE_THREAD;
    }

    @Override
    public void close() {
        streams.close(CloseOptions.timeout(CLOSE_TIMEOUT)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        tuning.shutdownNow();
    }
}
