package io.gramline.server;

import static io.gramline.server.Samples.FIXED;
import static io.gramline.server.Samples.assertPredicts;
import static io.gramline.server.Samples.learnt;
import static io.gramline.server.Samples.probes;
import static io.gramline.server.Samples.row;
import static io.gramline.server.Samples.stream;
import static io.gramline.server.TestClient.assertFails;
import static io.grpc.Status.Code.ALREADY_EXISTS;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.util.Values;
import io.gramline.v1.CompareRequest;
import io.gramline.v1.Comparison;
import io.gramline.v1.Contribution;
import io.gramline.v1.ExplainRequest;
import io.gramline.v1.Explanation;
import io.gramline.v1.Interval;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.LearnResponse;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.PredictionServiceGrpc;
import io.gramline.v1.Refusal;
import io.gramline.v1.Row;
import io.gramline.v1.Sample;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.grpc.reflection.v1.ServiceResponse;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GrpcApiTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final TestClient client = SERVER.client();

    @Test
    void servesWhatTheSameLearnerWouldInProcess() {
        List<Sample> samples = stream("same", "", 500, 1);
        client.create("same", FIXED);
        client.learn(samples);

        PredictResponse response = client.predict("same", "");
        assertPredicts(response, learnt(FIXED, samples));
        ModelInfo info = client.info("same", "");
        assertThat(info.getSamplesLearned()).isEqualTo(500);
        assertThat(info.getVersion()).isEqualTo(response.getVersion());
        assertThat(info.getSettings()).isEqualTo(FIXED);
    }

    @Test
    void aSampleCreatesItsModelWhichThenTunesItself() {
        client.learn(stream("tuned", "", 300, 2));

        assertThat(client.info("tuned", "").getTuningRounds()).isPositive();
        assertThat(client.predict("tuned", "").getPredictions(0).getValue())
                .isCloseTo(Math.sin(0.3) - 0.06, within(0.15));
    }

    @Test
    void streamsAnswerInOrderAndTheLastReceiptCoversAll() throws Throwable {
        client.create("streamed", FIXED);
        List<LearnRequest> batches = IntStream.range(0, 40)
                .mapToObj(i -> LearnRequest.newBuilder()
                        .addAllSamples(stream("streamed", "k" + i / 5, i + 1, i))
                        .build())
                .toList();
        List<LearnResponse> receipts = Responses.to(LearningServiceGrpc.newStub(client.channel)::streamLearn, batches);
        assertThat(receipts)
                .map(LearnResponse::getAccepted)
                .isEqualTo(batches.stream().map(LearnRequest::getSamplesCount).toList());
        client.awaitLearned(receipts.get(39).getReceipt());
        assertThat(client.info("streamed", "").getSamplesLearned()).isEqualTo(820);

        List<PredictRequest> requests = IntStream.range(0, 40)
                .mapToObj(i -> probes("streamed", "k7")
                        .addAllRows(Collections.nCopies(i % 2 * 200, row(i, 0)))
                        .build())
                .toList();
        List<PredictResponse> answers =
                Responses.to(PredictionServiceGrpc.newStub(client.channel)::streamPredict, requests);
        assertThat(answers)
                .map(PredictResponse::getPredictionsCount)
                .isEqualTo(requests.stream().map(PredictRequest::getRowsCount).toList());
        assertFails(
                NOT_FOUND,
                "'absent'",
                () -> Responses.<PredictRequest, PredictResponse>to(
                        PredictionServiceGrpc.newStub(client.channel)::streamPredict,
                        List.of(probes("absent", "").build())));
    }

    @Test
    void explainsComparesAndGivesIntervals() {
        client.create("why", FIXED);
        client.learn(stream("why", "", 300, 3));

        Explanation why = client.predictions()
                .explain(ExplainRequest.newBuilder()
                        .setModel("why")
                        .addRows(Samples.PROBES.get(0))
                        .build())
                .getExplanations(0);
        double listed = why.getContributionsList().stream()
                .mapToDouble(Contribution::getContribution)
                .sum();
        assertThat(why.getContributionsCount()).isEqualTo(5);
        assertThat(why.getOffset() + listed + why.getRemainder())
                .isCloseTo(client.predict("why", "").getPredictions(0).getValue(), within(1e-9));

        Comparison comparison = client.predictions()
                .compare(CompareRequest.newBuilder()
                        .setModel("why")
                        .addRows(row(0, 0))
                        .addRows(row(1, 1))
                        .build())
                .getComparison();
        assertThat(comparison.getGram(0).getValues(1)).isCloseTo(Math.exp(-1), within(1e-9));

        PredictResponse bounded = client.predictions()
                .predict(probes("why", "").addRows(row(9, 9)).setInterval(0.9).build());
        Interval near = bounded.getPredictions(0).getIntervals(0);
        assertThat(bounded.getPredictions(0).getValue()).isStrictlyBetween(near.getLower(), near.getUpper());
        assertThat(bounded.getPredictions(3).getIntervals(0).getStdDev()).isGreaterThan(2 * near.getStdDev());
    }

    @Test
    void learnNamesWhatItRefusesAndTakesTheRest() {
        client.create("picky", FIXED);
        client.learn(stream("picky", "", 10, 4));
        Sample good = stream("picky", "", 1, 5).get(0);

        LearnResponse response = client.send(List.of(
                good.toBuilder().setLabel(Values.of(Double.NaN)).build(),
                good,
                good.toBuilder().clearFeatures().addVector(1).build(),
                good.toBuilder().clearModel().build(),
                good.toBuilder().clearLabel().build()));
        client.awaitLearned(response.getReceipt());

        assertThat(response.getAccepted()).isEqualTo(1);
        assertThat(response.getRefusedList()).map(Refusal::getIndex).containsExactly(0, 2, 3, 4);
        assertThat(response.getRefused(0).getReason()).contains("finite");
        assertThat(client.info("picky", "").getSamplesLearned()).isEqualTo(11);
    }

    @Test
    void failuresHaveCanonicalCodes() {
        client.create("codes", FIXED);
        assertFails(NOT_FOUND, "no samples yet", () -> client.predict("codes", ""));
        client.learn(stream("codes", "", 10, 6));

        assertFails(NOT_FOUND, "there is no model 'nothing'", () -> client.predict("nothing", ""));
        assertFails(NOT_FOUND, "'nothing'", () -> client.delete("nothing", ""));
        assertFails(ALREADY_EXISTS, "'codes'", () -> client.create("codes", FIXED));
        assertFails(INVALID_ARGUMENT, "slash", () -> client.create("a/b", FIXED));
        assertFails(
                INVALID_ARGUMENT,
                "lambda",
                () -> client.create("bad", FIXED.toBuilder().setLambda(-1).build()));
        assertFails(INVALID_ARGUMENT, "receipt", () -> client.awaitLearned("made up"));
        assertFails(
                INVALID_ARGUMENT,
                "row 3",
                () -> client.predictions()
                        .predict(probes("codes", "")
                                .addRows(Row.newBuilder().addVector(1))
                                .build()));
        assertFails(
                INVALID_ARGUMENT,
                "between 0 and 1",
                () -> client.predictions()
                        .predict(probes("codes", "").setInterval(90).build()));
    }

    @Test
    void samplesSentBeforeADeletionDoNotReviveTheModel() {
        client.create("doomed", FIXED);
        client.learn(stream("doomed", "", 100, 7));
        long version = client.info("doomed", "").getVersion();

        String receipt = client.send(stream("doomed", "", 20_000, 8)).getReceipt();
        client.delete("doomed", "");
        client.awaitLearned(receipt);
        assertFails(NOT_FOUND, "no model", () -> client.info("doomed", ""));

        List<Sample> fresh = stream("doomed", "", 30, 9);
        client.create("doomed", FIXED);
        client.learn(fresh);
        assertPredicts(client.predict("doomed", ""), learnt(FIXED, fresh));
        assertThat(client.info("doomed", "").getVersion()).isGreaterThan(version);
    }

    @Test
    void hasHealthAndReflection() throws Throwable {
        assertThat(HealthGrpc.newBlockingStub(client.channel)
                        .check(HealthCheckRequest.getDefaultInstance())
                        .getStatus())
                .isEqualTo(HealthCheckResponse.ServingStatus.SERVING);
        List<ServerReflectionResponse> listed = Responses.to(
                ServerReflectionGrpc.newStub(client.channel)::serverReflectionInfo,
                List.of(
                        ServerReflectionRequest.newBuilder().setListServices("").build(),
                        ServerReflectionRequest.newBuilder()
                                .setFileContainingSymbol("gramline.v1.ModelInfo")
                                .build()));
        assertThat(listed.get(0).getListServicesResponse().getServiceList())
                .map(ServiceResponse::getName)
                .contains("gramline.v1.PredictionService", "gramline.v1.LearningService", "gramline.v1.ModelService");
        FileDescriptorProto file = FileDescriptorProto.parseFrom(
                listed.get(1).getFileDescriptorResponse().getFileDescriptorProto(0));
        assertThat(file.getMessageType(0).getFieldList())
                .map(FieldDescriptorProto::getJsonName)
                .contains("samplesLearned");
    }
}
