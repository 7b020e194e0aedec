package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.gramline.server.broker.EmbeddedBroker;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Three brokers that keep three replicas, of which each is killed in turn. */
class ReplicaFaults {
    private static final String[] LIGHT = {"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"};

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private final List<Node> brokers = new ArrayList<>();

    @AfterEach
    void stopBrokers() {
        brokers.forEach(Node::close);
    }

    @Test
    void everyTopicIsReplicatedAndLearningOutlivesAnyBroker() throws Exception {
        startBrokers();
        String kafka = brokers.stream().map(Node::kafka).collect(Collectors.joining(","));
        try (Admin admin = new KafkaClients(kafka, Map.of()).admin();
                Node server = Node.server(directory.resolve("server"), "--bootstrap-servers=" + kafka)) {
            await().atMost(Node.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> admin.describeCluster().nodes().get().size() == 3);
            try (Load load = new Load(server.start(LIGHT).awaitAnswer(), kafka, Map.of())) {
                assertThat(admin.listTopics().names().get()).contains(new Topics("gramline").changelog());
                for (Node broker : brokers) {
                    await().atMost(Node.PATIENCE).ignoreExceptions().until(() -> hasThreeReplicasInSync(admin));
                    broker.kill();
                    long start = System.nanoTime();
                    load.awaitProgress();
                    load.awaitProgress();
                    System.out.printf(
                            "a broker dies: learning goes on after %.1f s%n", (System.nanoTime() - start) / 1e9);
                    broker.start(LIGHT);
                }
                System.out.println(load.audit());
                assertThat(server.log()).doesNotContain("LOST");
            }
        }
    }

    private static boolean hasThreeReplicasInSync(Admin admin) throws Exception {
        return admin.describeTopics(admin.listTopics().names().get()).allTopicNames().get().values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .allMatch(partition -> partition.isr().size() == 3);
    }

    private void startBrokers() throws Exception {
        String cluster = Uuid.randomUuid().toString();
        List<String> controllers = new ArrayList<>();
        for (int id = 0; id < 3; id++) {
            controllers.add(EmbeddedBroker.HOST + ":" + Node.freePort());
        }
        String voters = IntStream.range(0, 3)
                .mapToObj(id -> id + "@" + controllers.get(id))
                .collect(Collectors.joining(","));
        for (int id = 0; id < 3; id++) {
            Node broker = Node.broker(
                    directory.resolve("broker-" + id),
                    List.of(
                            "node.id=" + id,
                            "controller.quorum.voters=" + voters,
                            "default.replication.factor=3",
                            "min.insync.replicas=2",
                            "offsets.topic.replication.factor=3",
                            "transaction.state.log.replication.factor=3",
                            "transaction.state.log.min.isr=2",
                            "broker.session.timeout.ms=9000"));
            String topics = broker.directory.resolve("topics").toString();
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                    .setNodeId(id)
                    .setClusterId(cluster)
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .setControllerListenerName("CONTROLLER")
                    .setMetadataLogDirectory(topics)
                    .addDirectory(topics)
                    .run();
            brokers.add(broker);
            broker.with(List.of("listeners=PLAINTEXT://" + broker.kafka() + ",CONTROLLER://" + controllers.get(id)))
                    .start(LIGHT);
        }
    }
}
