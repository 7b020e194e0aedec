package io.gramline.streams;

import io.gramline.streams.topic.Topics;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs an error when records were removed before the learners read them. Kafka Streams would move on to the oldest
 * record that is left, with no more than a note, and it offers no hook there but its consumer's seek.
 */
final class RetentionAlarm implements KafkaClientSupplier {
    private static final Logger LOG = LoggerFactory.getLogger(RetentionAlarm.class);

    private final KafkaClientSupplier clients;
    private final Topics topics;
    private final AtomicLong raised = new AtomicLong();

    RetentionAlarm(KafkaClientSupplier clients, Topics topics) {
        this.clients = clients;
        this.topics = topics;
    }

    long raised() {
        return raised.get();
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new BoundedConsumer(config) {
            @Override
            public void seekToBeginning(Collection<TopicPartition> partitions) {
                Map<TopicPartition, OffsetAndMetadata> read = committed(Set.copyOf(partitions));
                beginningOffsets(partitions)
                        .forEach((partition, first) -> report(partition, read.get(partition), first));
                super.seekToBeginning(partitions);
            }
        };
    }

    private void report(TopicPartition partition, @Nullable OffsetAndMetadata read, long first) {
        if (read != null && read.offset() < first) {
            raise(
                    "RECORDS LOST: offsets {} to {} of {} were removed before they were learnt. Lengthen that topic's"
                            + " retention; learning goes on with what is left",
                    read.offset(),
                    first - 1,
                    partition);
        } else if (read != null) {
            raise(
                    "RECORDS MAY BE LOST: the learners had read {} up to offset {}, but it has been cut short or made"
                            + " anew; learning goes on from its start",
                    partition,
                    read.offset());
        } else if (first > 0 && !partition.topic().equals(topics.routed())) {
            raise(
                    "RECORDS MAY BE LOST: offsets 0 to {} of {} have been removed, and Kafka has no record that they"
                            + " were learnt; learning goes on with what is left",
                    first - 1,
                    partition);
        }
    }

    private void raise(String message, Object... arguments) {
        raised.incrementAndGet();
        LOG.error(message, arguments);
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return clients.getAdmin(config);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        return clients.getProducer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return clients.getRestoreConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return clients.getGlobalConsumer(config);
    }
}
