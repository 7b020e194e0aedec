package io.gramline.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A server for one test class, on the shared broker under topics of its own. Register it in a static field. */
public final class TestServer implements BeforeAllCallback, AfterAllCallback {
    static final int SAMPLE_PARTITIONS = 3;

    private final Map<String, String> kafkaConfig;
    private TestKafka kafka;
    private Topics topics;
    private GramlineServer server;
    private TestClient client;
    private Producer<byte[], byte[]> producer;

    public TestServer() {
        this(Map.of());
    }

    TestServer(Map<String, String> kafkaConfig) {
        this.kafkaConfig = kafkaConfig;
    }

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        kafka = TestKafka.shared(context);
        topics = new Topics(context.getRequiredTestClass().getSimpleName());
        try (Admin admin = kafka.clients().admin()) {
            admin.createTopics(List.of(
                            new NewTopic(topics.samples(), Optional.of(SAMPLE_PARTITIONS), Optional.empty()),
                            new NewTopic(topics.samplesJson(), Optional.of(SAMPLE_PARTITIONS), Optional.empty())))
                    .all()
                    .get();
        }
        start(true);
        producer = kafka.clients().producer();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        producer.close();
        stop();
    }

    /** Starts with an empty data directory, so all state comes from Kafka. */
    void start(boolean autoCreate) throws Exception {
        server = startAnother(ServerOptions.Role.ALL, autoCreate);
        client = new TestClient(server);
    }

    void stop() {
        client.close();
        server.close();
    }

    GramlineServer startAnother(ServerOptions.Role role, boolean autoCreate) throws Exception {
        return GramlineServer.start(new ServerOptions(
                "127.0.0.1",
                0,
                0,
                kafka.newDirectory(),
                kafka.bootstrapServers(),
                kafkaConfig,
                topics.prefix(),
                role,
                autoCreate));
    }

    public GramlineServer server() {
        return server;
    }

    public TestClient client() {
        return client;
    }

    KafkaClients clients() {
        return kafka.clients();
    }

    Topics topics() {
        return topics;
    }

    /** Writes as any producer might: to any partition, under any record key. */
    void produce(String topic, int partition, String recordKey, byte[] value) {
        var unused = producer.send(
                new ProducerRecord<>(topic, partition, recordKey == null ? null : recordKey.getBytes(UTF_8), value));
    }

    void flush() {
        producer.flush();
    }

    /** Reads a topic from its start until it has so many wanted records. */
    List<ConsumerRecord<String, byte[]>> consume(
            String topic, int count, Predicate<ConsumerRecord<String, byte[]>> wanted) {
        List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
        try (Consumer<String, byte[]> consumer = kafka.clients().consumer()) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            await().atMost(TestClient.PATIENCE).pollInSameThread().until(() -> {
                for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    if (wanted.test(record)) {
                        records.add(record);
                    }
                }
                return records.size() >= count;
            });
        }
        return records;
    }
}
