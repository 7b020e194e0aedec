package io.gramline.streams.topic;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Makes the clients of one cluster. The user's properties override every default, but no guarantee. */
public final class KafkaClients {
    /** Large batches are most of a producer's throughput. */
    public static final int BATCH_BYTES = 256 << 10;

    private final String bootstrapServers;
    private final Map<String, String> userProperties;

    public KafkaClients(String bootstrapServers, Map<String, String> userProperties) {
        this.bootstrapServers = bootstrapServers;
        this.userProperties = Map.copyOf(userProperties);
    }

    public Admin admin() {
        return Admin.create(
                properties(Map.of("default.api.timeout.ms", 10_000, "request.timeout.ms", 10_000), Map.of()));
    }

    public Producer<byte[], byte[]> producer() {
        return producer(Map.of("enable.idempotence", true, "acks", "all"));
    }

    /** A producer that fences any other with the same id. */
    public Producer<byte[], byte[]> transactionalProducer(String id) {
        return producer(Map.of("transactional.id", id));
    }

    /** The same, for transactions that the broker aborts after a time. */
    public Producer<byte[], byte[]> transactionalProducer(String id, Duration timeout) {
        return producer(Map.of("transactional.id", id, "transaction.timeout.ms", (int) timeout.toMillis()));
    }

    private Producer<byte[], byte[]> producer(Map<String, Object> guarantees) {
        Map<String, Object> defaults = Map.of(
                "batch.size", BATCH_BYTES,
                "linger.ms", 2,
                "max.block.ms", 10_000,
                "request.timeout.ms", 15_000,
                "delivery.timeout.ms", 30_000);
        return new KafkaProducer<>(
                properties(defaults, guarantees), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A consumer of committed records, in no group. */
    public Consumer<String, byte[]> consumer() {
        Map<String, Object> guarantees = Map.of(
                "isolation.level",
                "read_committed",
                "enable.auto.commit",
                false,
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false);
        return new KafkaConsumer<>(
                properties(Map.of("default.api.timeout.ms", 15_000, "fetch.max.wait.ms", 100), guarantees),
                new StringDeserializer(),
                new ByteArrayDeserializer());
    }

    public Map<String, Object> properties(Map<String, Object> defaults, Map<String, Object> guarantees) {
        Map<String, Object> properties = new HashMap<>(defaults);
        properties.put("enable.metrics.push", false);
        // The operating system then sizes the sockets' buffers; Kafka's own are smaller than a batch.
        properties.put("send.buffer.bytes", -1);
        properties.put("receive.buffer.bytes", -1);
        properties.putAll(userProperties);
        properties.putAll(guarantees);
        properties.put("bootstrap.servers", bootstrapServers);
        return properties;
    }
}
