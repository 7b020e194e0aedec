package io.gramline.streams.client;

import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Finds the offsets that the learners' consumer group has yet to commit. Every method waits for Kafka. */
record UnreadRecords(KafkaClients clients, Admin admin, Topics topics) {
    record Range(TopicPartition partition, long from, long end) {}

    Map<TopicPartition, ListOffsetsResultInfo> ends(List<String> names) {
        Map<TopicPartition, OffsetSpec> partitions = new HashMap<>();
        Futures.fromKafka(admin.describeTopics(names).allTopicNames())
                .forEach((name, topic) -> topic.partitions()
                        .forEach(info ->
                                partitions.put(new TopicPartition(name, info.partition()), OffsetSpec.latest())));
        return Futures.fromKafka(admin.listOffsets(partitions, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all());
    }

    List<Range> before(Map<TopicPartition, ListOffsetsResultInfo> ends) {
        Map<TopicPartition, OffsetAndMetadata> committed = Futures.fromKafka(
                admin.listConsumerGroupOffsets(topics.application()).partitionsToOffsetAndMetadata());
        List<Range> unread = new ArrayList<>();
        ends.forEach((partition, end) -> {
            OffsetAndMetadata read = committed.get(partition);
            long from = read == null ? 0 : read.offset();
            if (from < end.offset()) {
                unread.add(new Range(partition, from, end.offset()));
            }
        });
        return unread;
    }

    /** False for a range of nothing but aborted records and the marks that end transactions, which is never committed. */
    boolean holdsRecords(Range range) {
        try (TopicScan scan = new TopicScan(clients.consumer(), range.partition())) {
            return !scan.read(range.from(), range.end(), record -> false);
        }
    }
}
