package io.gramline.bench.server;

import io.gramline.bench.workload.Programs;
import io.gramline.server.broker.EmbeddedBroker;
import io.gramline.streams.topic.KafkaClients;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;

/** The least that Kafka Streams can do exactly once with a repartition: it counts, on the broker that Gramline embeds. */
public final class BareTopology {
    private static final String INPUT = "input", OUTPUT = "output";
    private static final int RECORDS_PER_OUTPUT = 10_000, PARTITIONS = 4;

    private BareTopology() {}

    static double rate(Path data, List<byte[]> records, int count) throws IOException, InterruptedException {
        try (Node node = new Node(Programs.java(BareTopology.class, data));
                Producer<byte[], byte[]> producer = node.kafka().producer();
                org.apache.kafka.clients.consumer.Consumer<String, byte[]> consumer =
                        node.kafka().consumer()) {
            consumer.assign(List.of(new TopicPartition(OUTPUT, 0)));
            return Ingestion.rate(count, burst -> {
                Ingestion.send(producer, INPUT, records, 0, burst);
                for (int left = burst / RECORDS_PER_OUTPUT; left > 0; ) {
                    left -= consumer.poll(Duration.ofSeconds(1)).count();
                }
            });
        }
    }

    public static void main(String[] args) throws IOException, ExecutionException, InterruptedException {
        EmbeddedBroker broker = EmbeddedBroker.start(Path.of(args[0], "broker"), 0);
        KafkaClients clients = new KafkaClients(broker.bootstrapServers(), Map.of());
        try (Admin admin = clients.admin()) {
            admin.createTopics(List.of(new NewTopic(INPUT, 1, (short) 1), new NewTopic(OUTPUT, 1, (short) 1)))
                    .all()
                    .get();
        }
        AtomicLong seen = new AtomicLong();
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(INPUT, Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .selectKey((key, value) -> 0)
                .repartition(
                        Repartitioned.with(Serdes.Integer(), Serdes.ByteArray()).withNumberOfPartitions(PARTITIONS))
                .filter((key, value) -> seen.incrementAndGet() % RECORDS_PER_OUTPUT == 0)
                .to(OUTPUT, Produced.with(Serdes.Integer(), Serdes.ByteArray()));
        Map<String, Object> settings = Map.of(
                StreamsConfig.APPLICATION_ID_CONFIG,
                "bare",
                StreamsConfig.PROCESSING_GUARANTEE_CONFIG,
                StreamsConfig.EXACTLY_ONCE_V2,
                StreamsConfig.STATE_DIR_CONFIG,
                Path.of(args[0], "state").toString(),
                StreamsConfig.producerPrefix("batch.size"),
                KafkaClients.BATCH_BYTES);
        new KafkaStreams(builder.build(), new StreamsConfig(clients.properties(settings, Map.of()))).start();
        System.out.println("Kafka " + broker.bootstrapServers());
    }
}
