package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Values;
import io.gramline.server.Samples;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import io.gramline.v1.DeleteModelRequest;
import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Policy;
import io.gramline.v1.Sample;
import io.gramline.v1.UpdateModelRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.CompressionRatioEstimator;
import org.apache.kafka.common.record.CompressionType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Input that would take more than a heap of 512 MB, sent to a server that has one. */
class MemoryFaults {
    private static final Topics TOPICS = new Topics("gramline");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    private Node server;

    @BeforeEach
    void start() throws IOException {
        server = Node.server(directory).start().awaitAnswer();
    }

    @AfterEach
    void itStillLearns() throws IOException {
        try (Node running = server) {
            assertThat(running.log()).doesNotContain("OutOfMemory");
            running.learn(Samples.stream("after", "", 1, 1));
            assertThat(running.log()).doesNotContain("OutOfMemory");
        }
    }

    /** Sends one batch, and returns its last record's result. */
    private Future<RecordMetadata> sendPacked(int records, int bytesEach) {
        Map<String, String> settings = Map.of(
                "compression.type", "zstd",
                "batch.size", "1000000",
                "linger.ms", "60000",
                "request.timeout.ms", "60000",
                "delivery.timeout.ms", "120000",
                "max.request.size", "2000000000",
                "buffer.memory", "2000000000");
        try (Producer<byte[], byte[]> producer = new KafkaClients(server.kafka(), settings).producer()) {
            // A producer closes a batch when it expects it to be full.
            CompressionRatioEstimator.setEstimation(TOPICS.samples(), CompressionType.ZSTD, 1e-4f);
            ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(TOPICS.samples(), new byte[bytesEach]);
            Future<RecordMetadata> last = null;
            for (int i = 0; i < records; i++) {
                last = producer.send(record);
            }
            return last;
        }
    }

    @Test
    void aBatchOfOneHugeRecordIsRefusedByTheBroker() {
        assertThatThrownBy(() -> sendPacked(1, 1_000_000_000).get()).hasCauseInstanceOf(InvalidRecordException.class);
    }

    @Test
    void aBatchOfManyLargeRecordsIsDeadLettered() throws Exception {
        assertThat(sendPacked(1500, 900_000).get().offset()).isEqualTo(1499);

        server.learn(IntStream.range(0, 40)
                .mapToObj(key -> Samples.stream("behind", "k" + key, 1, key).get(0))
                .toList());

        try (Consumer<String, byte[]> consumer = new KafkaClients(server.kafka(), Map.of()).consumer()) {
            TopicPartition letters = new TopicPartition(TOPICS.deadLetters(), 0);
            assertThat(consumer.endOffsets(List.of(letters)).get(letters)).isGreaterThanOrEqualTo(1500);
        }
    }

    @Test
    void keysThatGrowWideOrAreGivenALargerBudgetAreRefused() {
        int keys = 60;
        server.create(
                "wide",
                Samples.FIXED.toBuilder()
                        .setPolicy(Policy.POLICY_WINDOW)
                        .setBudget(256)
                        .build());
        IntStream.range(0, keys)
                .mapToObj(key -> server.send(Samples.stream("wide", "k" + key, 1000, key)))
                .toList()
                .forEach(server::awaitLearned);

        assertThatThrownBy(() -> server.models()
                        .updateModel(UpdateModelRequest.newBuilder()
                                .setModel("wide")
                                .setSettings(ModelSettings.newBuilder().setBudget(2000))
                                .build()))
                .hasMessageContainingAll("RESOURCE_EXHAUSTED", "raise -Xmx");

        for (int key = 0; key < keys; key++) {
            List<Sample> samples = new ArrayList<>(Samples.stream("wide", "k" + key, 300, -key));
            Sample.Builder widest = samples.get(0).toBuilder();
            IntStream.range(0, 2000).forEach(i -> widest.putFeatures("f" + i, Values.of(i % 3)));
            samples.set(0, widest.build());
            server.learn(samples);
        }
        ModelInfo info = server.info("wide", "");
        System.out.printf(
                "%d of %d keys were refused a wide row%n", info.getCounts().getRejected(), keys);
        assertThat(info.getCounts().getRejected()).isBetween(1L, keys - 1L);
        assertThat(info.getSamplesLearned() + info.getCounts().getRejected()).isEqualTo(keys * 1300L);
    }

    @Test
    void importsOfTheLargestModelAreRefusedOnceMemoryIsFull() throws Exception {
        server.create(
                "large",
                Samples.FIXED.toBuilder().setBudget(2100).setSigma(0.05).build());
        server.learn(Samples.stream("large", "", 2600, 1));
        List<ByteString> file = server.export("large");

        assertThatThrownBy(() -> server.importAs("beside", file).join()).hasMessageContaining("raise -Xmx");
        var unused = server.models()
                .deleteModel(DeleteModelRequest.newBuilder().setModel("large").build());

        List<String> refusals = IntStream.range(0, 3)
                .mapToObj(i ->
                        server.importAs("copy-" + i, file).handle((info, refusal) -> Objects.toString(refusal, "")))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .filter(refusal -> !refusal.isEmpty())
                .toList();

        System.out.printf(
                "%d of 3 imports of %d MB were refused%n",
                refusals.size(), ByteString.copyFrom(file).size() >> 20);
        assertThat(refusals)
                .hasSize(2)
                .allSatisfy(refusal -> assertThat(refusal).contains("raise -Xmx"));
        assertThat(server.models()
                        .listModels(ListModelsRequest.getDefaultInstance())
                        .getModelsList())
                .hasSize(1)
                .allSatisfy(model -> assertThat(model.getSamplesLearned()).isEqualTo(2600));
    }
}
