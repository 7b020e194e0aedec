package io.gramline.streams.client;

import io.gramline.streams.RefusedException;
import io.gramline.streams.client.UnreadRecords.Range;
import io.gramline.streams.snapshot.PartitionTotals;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.ThreadUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts the samples that are on Kafka and not yet served: those before the routers, those between the routers and the
 * learners, and those in the learners' logs. It needs no learner in this process.
 */
public final class LagMeter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LagMeter.class);
    private static final long PAUSE_SECONDS = 1;
    private static final Duration STALE = Duration.ofSeconds(10);

    private record Reading(long samples, long nanos) {}

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(ThreadUtils.createThreadFactory("gramline-lag", true));
    private final UnreadRecords unread;
    private final Topics topics;
    private final PartitionTotals partitions;

    private List<Range> previous = List.of();
    /** For each range that stands still, whether it holds any record. */
    private final Map<Range, Boolean> lookedInto = new HashMap<>();

    private volatile @Nullable Reading last;

    public LagMeter(KafkaClients clients, Admin admin, Topics topics, PartitionTotals partitions) {
        this.topics = topics;
        this.partitions = partitions;
        unread = new UnreadRecords(clients, admin, topics);
        var unused = thread.scheduleWithFixedDelay(this::measure, 0, PAUSE_SECONDS, TimeUnit.SECONDS);
    }

    /** Empty while Kafka does not answer. */
    public OptionalLong samples() {
        Reading reading = last;
        return reading == null || System.nanoTime() - reading.nanos() > STALE.toNanos()
                ? OptionalLong.empty()
                : OptionalLong.of(reading.samples());
    }

    private void measure() {
        try {
            List<Range> ranges = ranges();
            lookedInto.keySet().retainAll(ranges);
            long samples = ranges.stream()
                    .filter(range ->
                            !previous.contains(range) || lookedInto.computeIfAbsent(range, unread::holdsRecords))
                    .mapToLong(range -> range.end() - range.from())
                    .sum();
            previous = ranges;
            last = new Reading(samples + partitions.waiting(), System.nanoTime());
        } catch (RefusedException | KafkaException e) {
            LOG.debug("Cannot measure the lag: {}", e.getMessage());
        }
    }

    private List<Range> ranges() {
        try {
            return unread.before(unread.ends(List.of(topics.samples(), topics.samplesJson(), topics.routed())));
        } catch (RefusedException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
            // The first learner creates the repartition.
            return unread.before(unread.ends(List.of(topics.samples(), topics.samplesJson())));
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
