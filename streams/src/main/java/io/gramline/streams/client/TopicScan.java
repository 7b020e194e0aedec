package io.gramline.streams.client;

import io.gramline.streams.RefusedException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed records of one partition. */
final class TopicScan implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    private final Consumer<String, byte[]> consumer;
    private final TopicPartition partition;

    TopicScan(Consumer<String, byte[]> consumer, String topic) {
        this(consumer, new TopicPartition(topic, 0));
    }

    TopicScan(Consumer<String, byte[]> consumer, TopicPartition partition) {
        this.consumer = consumer;
        this.partition = partition;
        consumer.assign(List.of(partition));
    }

    long end() {
        return Objects.requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
    }

    /** Visits the records in a range of offsets, for as long as the visitor returns true; false if it did not. */
    boolean read(long from, long end, Predicate<ConsumerRecord<String, byte[]>> visitor) {
        consumer.seek(partition, from);
        long position = from;
        long movedAt = System.nanoTime();
        while (position < end) {
            for (ConsumerRecord<String, byte[]> record : consumer.poll(POLL)) {
                if (record.offset() >= end) {
                    return true;
                }
                if (!visitor.test(record)) {
                    return false;
                }
            }
            if (consumer.position(partition) != position) {
                position = consumer.position(partition);
                movedAt = System.nanoTime();
            } else if (System.nanoTime() - movedAt > CommandSender.PATIENCE.toNanos()) {
                throw new RefusedException(
                        RefusedException.Code.UNAVAILABLE, "nothing more comes from " + partition.topic());
            }
        }
        return true;
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
