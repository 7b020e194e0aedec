package io.gramline.streams.client;

import io.gramline.streams.RefusedException;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps a command from overtaking the samples that were sent before it, which would let them revive a deleted model or
 * poison one that was rolled back.
 */
final class RoutingLag {
    private static final Duration PAUSE = Duration.ofMillis(20);
    /** The routers commit nothing past records that were all aborted, so a lag that stands still is looked into. */
    private static final Duration STANDSTILL = Duration.ofSeconds(2);

    private final KafkaClients clients;
    private final Admin admin;
    private final Topics topics;

    RoutingLag(KafkaClients clients, Admin admin, Topics topics) {
        this.clients = clients;
        this.admin = admin;
        this.topics = topics;
    }

    /** Returns once the samples that Kafka has now are in the learners' input. */
    void awaitNone() {
        Map<TopicPartition, ListOffsetsResultInfo> ends = ends();
        List<Unrouted> before = List.of();
        long movedAt = System.nanoTime();
        boolean lookedInto = false;
        for (List<Unrouted> lag = lag(ends); !lag.isEmpty(); lag = lag(ends)) {
            if (!lag.equals(before)) {
                before = lag;
                movedAt = System.nanoTime();
                lookedInto = false;
            }
            long stillNanos = System.nanoTime() - movedAt;
            if (!lookedInto && stillNanos > STANDSTILL.toNanos()) {
                if (lag.stream().noneMatch(this::holdsSamples)) {
                    return;
                }
                lookedInto = true;
            }
            if (stillNanos > CommandSender.PATIENCE.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                throw new RefusedException(
                        RefusedException.Code.UNAVAILABLE,
                        "no learner is reading the samples that came before this command, so nothing was changed; try again once one is running");
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private record Unrouted(TopicPartition partition, long from, long end) {}

    private boolean holdsSamples(Unrouted range) {
        try (TopicScan scan = new TopicScan(clients.consumer(), range.partition())) {
            return !scan.read(range.from(), range.end(), record -> false);
        }
    }

    private Map<TopicPartition, ListOffsetsResultInfo> ends() {
        Map<TopicPartition, OffsetSpec> partitions = new HashMap<>();
        Futures.fromKafka(admin.describeTopics(List.of(topics.samples(), topics.samplesJson()))
                        .allTopicNames())
                .forEach((name, topic) -> topic.partitions()
                        .forEach(info ->
                                partitions.put(new TopicPartition(name, info.partition()), OffsetSpec.latest())));
        return Futures.fromKafka(admin.listOffsets(partitions, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all());
    }

    private List<Unrouted> lag(Map<TopicPartition, ListOffsetsResultInfo> ends) {
        Map<TopicPartition, OffsetAndMetadata> committed = Futures.fromKafka(
                admin.listConsumerGroupOffsets(topics.application()).partitionsToOffsetAndMetadata());
        List<Unrouted> lag = new ArrayList<>();
        ends.forEach((partition, end) -> {
            OffsetAndMetadata routed = committed.get(partition);
            long from = routed == null ? 0 : routed.offset();
            if (from < end.offset()) {
                lag.add(new Unrouted(partition, from, end.offset()));
            }
        });
        return lag;
    }
}
