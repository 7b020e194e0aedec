package io.gramline.server;

import static io.gramline.server.Samples.FIXED;
import static io.gramline.server.Samples.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gramline.streams.client.CommandSender;
import io.gramline.streams.client.Imports;
import io.gramline.streams.learning.Capacity;
import io.gramline.streams.snapshot.SnapshotReader;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.TopicSetup;
import io.gramline.v1.ExportModelRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** An import that fails leaves no model. */
public class ImportsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @TempDir
    static Path directory;

    private static Path file;

    @BeforeAll
    static void export() {
        SERVER.client().create("whole", FIXED);
        IntStream.range(0, 8).forEach(key -> SERVER.client().learn(stream("whole", "k" + key, 70, key)));
        file = SERVER.server()
                .models()
                .exportModel(ExportModelRequest.newBuilder().setModel("whole").build(), directory.resolve("whole"))
                .join();
    }

    /** Makes the fifth record that a producer sends too large, which fails it after others have reached Kafka. */
    public static final class FailsMidway implements ProducerInterceptor<byte[], byte[]> {
        private int sent;

        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            if (++sent != 5) {
                return record;
            }
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
            return new ProducerRecord<>(record.topic(), new byte[2 << 20]);
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    private static void assertLeavesNothing(Map<String, String> kafkaConfig, long heap, String reason)
            throws Exception {
        KafkaClients clients = SERVER.clients();
        try (Admin admin = clients.admin();
                Producer<byte[], byte[]> producer = clients.producer()) {
            Layout layout = TopicSetup.ensure(admin, SERVER.topics(), false);
            try (SnapshotReader snapshots = new SnapshotReader(clients, layout)) {
                snapshots.loaded().get();
                CommandSender commands = new CommandSender(clients, producer, admin, layout, snapshots.waits());
                Imports imports = new Imports(
                        new KafkaClients(SERVER.server().bootstrapServers(), kafkaConfig),
                        layout,
                        commands,
                        snapshots,
                        Capacity.ofHeap(heap));

                assertThatThrownBy(() -> imports.run("copy", file)).hasStackTraceContaining(reason);
            }
        }
        // This follows whatever the failed import sent, and would be refused if that had made a model.
        assertThat(SERVER.server().models().importModel("copy", file).join().getSamplesLearned())
                .isEqualTo(8 * 70);
        SERVER.client().delete("copy", "");
    }

    @Test
    void whenKafkaFailsMidway() throws Exception {
        assertLeavesNothing(Map.of("interceptor.classes", FailsMidway.class.getName()), 1 << 30, "max.request.size");
    }

    @Test
    void whenItsKeysTogetherDoNotFit() throws Exception {
        assertLeavesNothing(Map.of(), 1 << 20, "that they may take");
    }

    @Test
    void whenOneLearnerIsTooLargeToRead() throws Exception {
        assertLeavesNothing(Map.of(), 1 << 16, "holds a learner of more than");
    }
}
