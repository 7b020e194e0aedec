package io.gramline.streams.client;

import io.gramline.streams.topic.Topics;
import java.time.Duration;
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
    /** The routers commit nothing past records that were all aborted, so a lag that stands still is let go. */
    private static final Duration STANDSTILL = Duration.ofSeconds(10);

    private final Admin admin;
    private final Topics topics;

    RoutingLag(Admin admin, Topics topics) {
        this.admin = admin;
        this.topics = topics;
    }

    /** Returns once the samples that Kafka has now are in the learners' input. */
    void awaitNone() {
        Map<TopicPartition, ListOffsetsResultInfo> ends = ends();
        long least = Long.MAX_VALUE;
        long movedAt = System.nanoTime();
        for (long lag = lag(ends); lag > 0 && System.nanoTime() - movedAt < STANDSTILL.toNanos(); lag = lag(ends)) {
            if (lag < least) {
                least = lag;
                movedAt = System.nanoTime();
            }
            LockSupport.parkNanos(PAUSE.toNanos());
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

    private long lag(Map<TopicPartition, ListOffsetsResultInfo> ends) {
        Map<TopicPartition, OffsetAndMetadata> committed = Futures.fromKafka(
                admin.listConsumerGroupOffsets(topics.application()).partitionsToOffsetAndMetadata());
        long lag = 0;
        for (Map.Entry<TopicPartition, ListOffsetsResultInfo> end : ends.entrySet()) {
            OffsetAndMetadata routed = committed.get(end.getKey());
            lag += Math.max(0, end.getValue().offset() - (routed == null ? 0 : routed.offset()));
        }
        return lag;
    }
}
