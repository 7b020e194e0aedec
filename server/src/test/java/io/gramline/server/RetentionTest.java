package io.gramline.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.util.JsonFormat;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.TopicSetup;
import io.gramline.streams.topic.Topics;
import io.gramline.v1.Sample;
import io.grpc.Status;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What happens to samples while no learner runs, and to topics whose settings would lose something. */
class RetentionTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @Test
    void samplesRemovedBeforeTheyWereLearntAreReported() throws Exception {
        List<Sample> samples = Samples.stream("gap", "", 30, 1);
        TopicPartition partition = new TopicPartition(SERVER.topics().samplesJson(), 0);
        SERVER.client().create("gap", Samples.FIXED);
        produce(partition, samples.subList(0, 10));
        SERVER.client().awaitInfo("gap", info -> info.getSamplesLearned() == 10);
        KafkaClients clients = SERVER.clients();
        SERVER.stop();
        produce(partition, samples.subList(10, 30));
        try (Admin admin = clients.admin()) {
            admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(25)))
                    .all()
                    .get();
        }

        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            SERVER.start(true);
            SERVER.client().awaitInfo("gap", info -> info.getSamplesLearned() == 15);
        } finally {
            System.setErr(original);
        }
        assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("LOST")))
                .singleElement()
                .asString()
                .contains("ERROR", "offsets 10 to 24 of " + partition);
        assertThat(SERVER.server().metrics().scrape()).contains("\ngramline_retention_losses_total 1.0\n");
    }

    private static void produce(TopicPartition partition, List<Sample> samples) throws IOException {
        for (Sample sample : samples) {
            SERVER.produce(
                    partition.topic(),
                    partition.partition(),
                    null,
                    JsonFormat.printer().print(sample).getBytes(UTF_8));
        }
        SERVER.flush();
    }

    @Test
    void aCommandDoesNotWaitForAbortedSamples() {
        SERVER.client().create("aborted", Samples.FIXED);
        try (Producer<byte[], byte[]> producer = SERVER.clients().transactionalProducer("aborting")) {
            producer.initTransactions();
            producer.beginTransaction();
            var unused = producer.send(new ProducerRecord<>(
                    SERVER.topics().samples(),
                    Samples.stream("aborted", "", 1, 1).get(0).toByteArray()));
            producer.flush();
            producer.abortTransaction();
        }
        SERVER.client().delete("aborted", "");
        TestClient.assertFails(
                Status.Code.NOT_FOUND, "no model", () -> SERVER.client().info("aborted", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "snapshots, 4, cleanup.policy, delete, retention would remove models",
        "learner-state-changelog, 4, cleanup.policy, 'compact,delete', retention would remove models",
        "samples, 1, cleanup.policy, compact, compaction would remove records",
        "learner-routed-repartition, 4, retention.ms, 60000, before they are learnt",
        "dead-letters, 1, max.message.bytes, 65536, 1000000 or more",
        "learner-state-changelog, 3, cleanup.policy, compact, must be equal"
    })
    void aHarmfulTopicIsRefusedByName(String suffix, int partitions, String setting, String value, String harm)
            throws Exception {
        Topics topics = new Topics(suffix + partitions);
        String name = topics.prefix() + "-" + suffix;
        try (Admin admin = SERVER.clients().admin()) {
            admin.createTopics(List.of(new NewTopic(name, Optional.of(partitions), Optional.empty())
                            .configs(Map.of(setting, value))))
                    .all()
                    .get();
            await().until(() -> admin.listTopics().names().get().contains(name));

            assertThatThrownBy(() -> TopicSetup.ensure(admin, topics, false)).hasMessageContainingAll(name, harm);
        }
    }
}
