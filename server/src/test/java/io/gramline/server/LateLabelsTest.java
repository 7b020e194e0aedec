package io.gramline.server;

import static io.gramline.server.Samples.FIXED;
import static io.gramline.server.Samples.assertPredicts;
import static io.gramline.server.Samples.learnt;
import static io.gramline.server.Samples.row;
import static io.gramline.server.Samples.stream;
import static io.gramline.server.TestClient.assertFails;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Values;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Policy;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.Sample;
import io.gramline.v1.SampleCounts;
import io.gramline.v1.ScoredSample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LateLabelsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private TestClient client = SERVER.client();

    private static List<Sample> withIds(List<Sample> samples) {
        return IntStream.range(0, samples.size())
                .mapToObj(i -> samples.get(i).toBuilder().setId("r" + i).build())
                .toList();
    }

    private static List<Sample> rows(List<Sample> samples) {
        return samples.stream()
                .map(sample -> sample.toBuilder().clearLabel().build())
                .toList();
    }

    private static List<Sample> labels(List<Sample> samples) {
        return samples.stream()
                .map(sample -> sample.toBuilder().clearFeatures().build())
                .toList();
    }

    @Test
    void labelsThatComeLateShuffledRepeatedAndAcrossARestartAreLearntOnce() throws Exception {
        ModelSettings exact =
                FIXED.toBuilder().setPolicy(Policy.POLICY_WINDOW).setBudget(512).build();
        client.create("late", exact);
        List<Sample> first = stream("late", "", 50, 1);
        client.learn(first);
        long version = client.info("late", "").getVersion();
        List<Sample> scored = withIds(stream("late", "", 300, 2));
        List<Sample> labels = new ArrayList<>(labels(scored));
        Collections.shuffle(labels, new Random(3));

        client.learn(rows(scored));
        client.send(labels.subList(0, 150));
        SERVER.stop();
        SERVER.start(true);
        client = SERVER.client();
        client.learn(rows(scored).subList(0, 10));
        client.learn(labels.subList(100, 300));

        ModelInfo info = client.info("late", "");
        assertThat(info.getSamplesLearned()).isEqualTo(350);
        assertThat(info.getCounts())
                .isEqualTo(SampleCounts.newBuilder()
                        .setScored(300)
                        .setJoined(300)
                        .setRepeats(60)
                        .build());
        assertPredicts(
                client.predict("late", ""),
                learnt(exact, Stream.concat(first.stream(), scored.stream()).toList()));

        List<ConsumerRecord<String, byte[]>> records = SERVER.consume(
                SERVER.topics().predictions(), 300, record -> record.key().equals("late/"));
        assertThat(records).hasSize(300);
        double squares = 0;
        for (int i = 0; i < 300; i++) {
            ScoredSample answer = ScoredSample.parseFrom(records.get(i).value());
            assertThat(answer.getId()).isEqualTo("r" + i);
            assertThat(answer.getVersion()).isEqualTo(version);
            squares += Math.pow(
                    answer.getPrediction().getValue() - scored.get(i).getLabel().getNumberValue(), 2);
        }
        assertThat(info.getServed().getRmse()).isCloseTo(Math.sqrt(squares / 300), within(1e-9));

        ScoredSample.Builder json = ScoredSample.newBuilder();
        JsonFormat.parser()
                .merge(
                        new String(
                                SERVER.consume(
                                                SERVER.topics().predictionsJson(),
                                                1,
                                                record -> record.key().equals("late/"))
                                        .get(0)
                                        .value(),
                                UTF_8),
                        json);
        assertThat(json.build()).isEqualTo(ScoredSample.parseFrom(records.get(0).value()));
    }

    @Test
    void predictRemembersARowForItsLabel() {
        client.create("recalled", FIXED);
        client.learn(stream("recalled", "", 20, 4));
        PredictRequest.Builder request =
                PredictRequest.newBuilder().setModel("recalled").setRemember(true);
        assertFails(
                INVALID_ARGUMENT,
                "no id",
                () -> client.predictions()
                        .predict(request.clone().addRows(row(1, 1)).build()));

        double served = client.predictions()
                .predict(request.addRows(row(1, 1).toBuilder().setId("x")).build())
                .getPredictions(0)
                .getValue();
        client.learn(List.of(Sample.newBuilder()
                .setModel("recalled")
                .setId("x")
                .setLabel(Values.of(5))
                .build()));

        ModelInfo info = client.info("recalled", "");
        assertThat(info.getSamplesLearned()).isEqualTo(21);
        assertThat(info.getServed().getMae()).isCloseTo(5 - served, within(1e-12));
    }
}
