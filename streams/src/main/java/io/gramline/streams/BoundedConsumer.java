package io.gramline.streams;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A consumer that bounds the bytes that one poll unpacks, and its wait. Kafka limits only compressed bytes and the number of
 * records, so a small batch of large records would fill the heap.
 *
 * <p>Its wait counts from the end of the last poll. Ticks happen only between polls, so a thread that works through its
 * logs would otherwise sleep for a third of its time.
 */
class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
    static final long POLL_BYTES = 4 << 20;

    /** Two bytes on the wire make a header, with a buffer for its name and one for its value. */
    private static final int HEADER_BYTES = 160;

    /** When a deserializer throws, a poll returns the records before that one, and the next poll offers it again. */
    private static final class Meter implements Deserializer<byte[]> {
        private long bytes;

        /** Each record has its own, which tells a record's value from the next one's key. */
        private @Nullable Headers current;

        @Override
        @SuppressWarnings("ReferenceEquality")
        public byte[] deserialize(String topic, Headers headers, ByteBuffer data) {
            if (headers != current) {
                if (bytes > POLL_BYTES) {
                    throw new SerializationException("this poll is full");
                }
                current = headers;
                bytes += (long) HEADER_BYTES * headers.toArray().length;
            }
            bytes += data.remaining();
            return Utils.toArray(data);
        }

        @Override
        public byte[] deserialize(String topic, byte[] data) {
            return data;
        }
    }

    private final Meter meter;
    private long polledNanos = System.nanoTime();

    BoundedConsumer(Map<String, Object> config) {
        this(config, new Meter());
    }

    private BoundedConsumer(Map<String, Object> config, Meter meter) {
        super(config, meter, meter);
        this.meter = meter;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        meter.bytes = 0;
        Duration left = timeout.minusNanos(System.nanoTime() - polledNanos);
        ConsumerRecords<byte[], byte[]> records = super.poll(left.isNegative() ? Duration.ZERO : left);
        polledNanos = System.nanoTime();
        return records;
    }
}
