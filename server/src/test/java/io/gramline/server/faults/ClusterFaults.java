package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Two learners, two predictors and a broker that demands TLS and SASL, each in a process of its own. */
class ClusterFaults {
    /** Whether to keep the product's own timeouts, which take minutes longer. */
    private static final boolean PATIENT = Boolean.getBoolean("patient");

    private static final int TRANSACTION_SECONDS = PATIENT ? 30 : 8;
    /** Five JVMs share the machine, and none runs for long. */
    private static final String[] LIGHT = {"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"};

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private final List<Node> nodes = new ArrayList<>();
    private SecureBroker security;
    private Node broker;

    @AfterEach
    void stopNodes() {
        nodes.forEach(Node::close);
    }

    @Test
    void predictionsGoOnAndNoSampleIsLost() throws Exception {
        security = SecureBroker.in(directory);
        Map<String, String> login = security.clientSettings(SecureBroker.PASSWORD);
        List<String> settings = new ArrayList<>(security.brokerSettings());
        settings.add("transaction.abort.timed.out.transaction.cleanup.interval.ms=500");
        broker = Node.broker(directory.resolve("broker"), settings);
        nodes.add(broker);
        broker.start(LIGHT);
        try (Admin admin = new KafkaClients(broker.kafka(), login).admin()) {
            await().atMost(Node.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> !admin.describeCluster().nodes().get().isEmpty());
            Node first = server("first", "learn", login);
            List<Node> predictors = List.of(server("left", "predict", login), server("right", "predict", login));
            Node stranger = server("stranger", "predict", security.clientSettings("wrong"));
            assertThat(stranger.awaitExit()).isEqualTo(1);
            assertThat(stranger.log()).contains("cannot use Kafka at", "Authentication failed");
            predictors.forEach(Node::awaitAnswer);

            try (Load load = new Load(predictors.get(0), broker.kafka(), login);
                    Repeater left = watch(predictors.get(0));
                    Repeater right = watch(predictors.get(1))) {
                Node second = server("second", "learn", login).awaitAnswer();
                await().atMost(Node.PATIENCE).ignoreExceptions().until(() -> learnersWithKeys(admin) == 2);
                survived(load, "a learner joins");

                first.kill();
                survived(load, "a learner dies");

                broker.kill();
                predictors.forEach(predictor -> awaitSilence(predictor, 3));
                broker.start(LIGHT);
                survived(load, "the broker is killed and restarted");

                broker.signal("STOP");
                predictors.forEach(predictor -> awaitSilence(predictor, TRANSACTION_SECONDS + 3));
                broker.signal("CONT");
                survived(load, "the broker is paused past the transaction timeout");

                System.out.println(load.audit());
                left.finish();
                right.finish();
                assertThat(predictors.get(0).info("window", "k0").getKafkaSilenceSeconds())
                        .isLessThan(TRANSACTION_SECONDS);
                await().atMost(Node.PATIENCE)
                        .untilAsserted(() -> assertThat(predictors.get(1).predict("absorb", "k0", 1, 1))
                                .isEqualTo(predictors.get(0).predict("absorb", "k0", 1, 1)));
                assertThat(second.log()).doesNotContain(SecureBroker.PASSWORD, "LOST", "missed records");
            }
        }
    }

    private Node server(String name, String role, Map<String, String> login) throws IOException {
        Properties properties = new Properties();
        properties.putAll(login);
        if (!PATIENT) {
            properties.put("producer.transaction.timeout.ms", TRANSACTION_SECONDS + "000");
            properties.put("main.consumer.session.timeout.ms", "6000");
            properties.put("acceptable.recovery.lag", "100000000");
        }
        Path file = directory.resolve(name + ".properties");
        try (Writer out = Files.newBufferedWriter(file)) {
            properties.store(out, null);
        }
        Node node = Node.server(
                directory.resolve(name),
                "--role=" + role,
                "--bootstrap-servers=" + broker.kafka(),
                "--kafka-config=" + file);
        nodes.add(node);
        return node.start(LIGHT);
    }

    /** Fails if a prediction does, or if one comes from an older version than the last. */
    private static Repeater watch(Node predictor) {
        await().atMost(Node.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> Load.KEYS.forEach(key -> predictor.predict("window", key, 0, 0)));
        Map<String, Long> versions = new HashMap<>();
        return new Repeater(
                Duration.ofMillis(100),
                () -> Load.KEYS.forEach(key -> {
                    long version = predictor.predict("window", key, 0, 0).getVersion();
                    assertThat(version).isGreaterThanOrEqualTo(versions.getOrDefault(key, 1L));
                    versions.put(key, version);
                }));
    }

    private static long learnersWithKeys(Admin admin) throws Exception {
        Topics topics = new Topics("gramline");
        return admin
                .describeConsumerGroups(List.of(topics.application()))
                .all()
                .get()
                .get(topics.application())
                .members()
                .stream()
                .filter(member -> member.assignment().topicPartitions().stream()
                        .anyMatch(partition -> partition.topic().equals(topics.routed())))
                .map(member -> member.clientId().split("-StreamThread", 2)[0])
                .distinct()
                .count();
    }

    private static void awaitSilence(Node predictor, int seconds) {
        await().atMost(Node.PATIENCE)
                .until(
                        () -> predictor.info("window", "k0"),
                        info -> info.getKafkaSilenceSeconds() > seconds && info.getSnapshotAgeSeconds() > seconds);
    }

    private static void survived(Load load, String fault) {
        long start = System.nanoTime();
        // The first progress may have been under way before the fault.
        load.awaitProgress();
        load.awaitProgress();
        System.out.printf("%s: learning goes on after %.1f s%n", fault, (System.nanoTime() - start) / 1e9);
    }
}
