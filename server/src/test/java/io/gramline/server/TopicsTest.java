package io.gramline.server;

import static io.gramline.server.Samples.FIXED;
import static io.gramline.server.Samples.assertPredicts;
import static io.gramline.server.Samples.learnt;
import static io.gramline.server.Samples.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.util.JsonFormat;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.v1.DeadLetter;
import io.gramline.v1.ListDeadLettersRequest;
import io.gramline.v1.ListDeadLettersResponse;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.ReplayDeadLettersRequest;
import io.gramline.v1.ReplayDeadLettersResponse;
import io.gramline.v1.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TopicsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private TestClient client = SERVER.client();

    private static byte[] json(Sample sample) throws Exception {
        return JsonFormat.printer().print(sample).getBytes(UTF_8);
    }

    private List<DeadLetter> deadLetters(String model) {
        List<DeadLetter> letters = new ArrayList<>();
        ListDeadLettersRequest.Builder request =
                ListDeadLettersRequest.newBuilder().setModel(model).setPageSize(2);
        do {
            ListDeadLettersResponse page = client.learning().listDeadLetters(request.build());
            letters.addAll(page.getDeadLettersList());
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return letters;
    }

    private long replay(String model) {
        ReplayDeadLettersResponse response = client.learning()
                .replayDeadLetters(
                        ReplayDeadLettersRequest.newBuilder().setModel(model).build());
        client.awaitLearned(response.getReceipt());
        return response.getReplayed();
    }

    @Test
    void oneModelLearnsFromBothTopicsWhateverThePartitionsAndRecordKeys() throws Exception {
        ModelSettings roomy = FIXED.toBuilder().setBudget(256).build();
        client.create("scattered", roomy);
        List<Sample> samples = stream("scattered", "", 200, 1);
        for (int i = 0; i < samples.size(); i++) {
            int partition = i % TestServer.SAMPLE_PARTITIONS;
            String recordKey = i % 5 == 0 ? null : "any-" + i;
            if (i % 2 == 0) {
                SERVER.produce(SERVER.topics().samplesJson(), partition, recordKey, json(samples.get(i)));
            } else {
                SERVER.produce(
                        SERVER.topics().samples(),
                        partition,
                        recordKey,
                        samples.get(i).toByteArray());
            }
        }

        client.awaitInfo("scattered", info -> info.getSamplesLearned() == 200);
        // Below the budget, the order of the samples does not matter.
        assertPredicts(client.predict("scattered", ""), learnt(roomy, samples));
    }

    @Test
    void badRecordsAreDeadLetteredWithTheirBytesAndChangeNothing() throws Exception {
        client.create("sturdy", FIXED);
        List<Sample> samples = stream("sturdy", "", 20, 2);
        Map<String, String> reasons = Map.of(
                "{\"model\": \"sturdy\", \"vector\": [1, 2, 3], \"label\": 1}", "3",
                "{\"model\": \"sturdy\", \"vector\": [1, 2], \"label\": \"cat\"}", "cat",
                "{\"model\": \"sturdy\", \"vector\": [1, 2], \"label\": 1e999}", "finite",
                "{\"model\": \"sturdy\", \"vector\": [1, 2], \"lable\": 1}", "lable",
                "{\"vector\": [1, 2], \"label\": 1}", "no model",
                "not json", "JSON");
        String topic = SERVER.topics().samplesJson();
        for (int i = 0; i < samples.size(); i++) {
            SERVER.produce(topic, 1, null, json(samples.get(i)));
            if (i == 10) {
                reasons.keySet().forEach(bad -> SERVER.produce(topic, 1, null, bad.getBytes(UTF_8)));
            }
        }

        client.awaitInfo("sturdy", info -> info.getSamplesLearned() == 20);
        assertPredicts(client.predict("sturdy", ""), learnt(FIXED, samples));
        for (ConsumerRecord<String, byte[]> letter : SERVER.consume(
                SERVER.topics().deadLetters(),
                reasons.size(),
                record -> reasons.containsKey(new String(record.value(), UTF_8)))) {
            assertThat(letter.headers().lastHeader("gramline-reason").value())
                    .asString(UTF_8)
                    .contains(reasons.get(new String(letter.value(), UTF_8)));
            assertThat(letter.headers().lastHeader("gramline-source-topic").value())
                    .asString(UTF_8)
                    .isEqualTo(topic);
            assertThat(letter.headers().lastHeader("gramline-source-partition").value())
                    .asString(UTF_8)
                    .isEqualTo("1");
        }
        assertThat(client.info("sturdy", "").getCounts().getRejected()).isEqualTo(3);
    }

    @Test
    void deadLettersAreReplayedOnceTheirCauseIsMended() throws Exception {
        SERVER.stop();
        SERVER.start(false);
        client = SERVER.client();
        List<Sample> samples = stream("early", "", 5, 3);
        assertThat(client.send(samples).getRefusedCount()).isEqualTo(5);
        for (Sample sample : samples) {
            SERVER.produce(SERVER.topics().samplesJson(), 0, null, json(sample));
        }
        SERVER.produce(
                SERVER.topics().samples(),
                0,
                null,
                stream("other", "", 1, 3).get(0).toByteArray());
        await().atMost(TestClient.PATIENCE)
                .until(() ->
                        deadLetters("early").size() == 5 && deadLetters("other").size() == 1);
        assertThat(deadLetters("early")).map(DeadLetter::getSample).isEqualTo(samples);

        client.create("early", FIXED);
        assertThat(replay("early")).isEqualTo(5);
        assertThat(replay("early")).isZero();

        assertPredicts(client.predict("early", ""), learnt(FIXED, samples));
        assertThat(deadLetters("early")).isEmpty();
        assertThat(deadLetters("other")).hasSize(1);
        client.delete("early", "");
    }

    @Test
    void theBrokerRefusesACompressedRecordThatUnpacksPastItsLimit() throws Exception {
        KafkaClients zipping = new KafkaClients(
                SERVER.server().bootstrapServers(), Map.of("compression.type", "gzip", "max.request.size", "9000000"));
        try (Producer<byte[], byte[]> producer = zipping.producer()) {
            assertThat(producer.send(new ProducerRecord<>(SERVER.topics().samples(), new byte[2 << 20])))
                    .failsWithin(TestClient.PATIENCE)
                    .withThrowableOfType(ExecutionException.class)
                    .withCauseInstanceOf(InvalidRecordException.class);
        }
    }
}
