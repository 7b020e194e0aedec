package io.gramline.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.CreateModelRequest;
import io.gramline.v1.DeleteModelRequest;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.LearnResponse;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelServiceGrpc;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.PredictionServiceGrpc;
import io.gramline.v1.Sample;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Real gRPC stubs, and the calls that most tests make. */
public final class TestClient implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(90);

    final ManagedChannel channel;

    public TestClient(GramlineServer server) {
        channel = Grpc.newChannelBuilderForAddress("127.0.0.1", server.grpcPort(), InsecureChannelCredentials.create())
                .build();
    }

    PredictionServiceGrpc.PredictionServiceBlockingStub predictions() {
        return PredictionServiceGrpc.newBlockingStub(channel).withDeadlineAfter(PATIENCE);
    }

    LearningServiceGrpc.LearningServiceBlockingStub learning() {
        return LearningServiceGrpc.newBlockingStub(channel).withDeadlineAfter(PATIENCE);
    }

    ModelServiceGrpc.ModelServiceBlockingStub models() {
        return ModelServiceGrpc.newBlockingStub(channel).withDeadlineAfter(PATIENCE);
    }

    public ModelInfo create(String model, ModelSettings settings) {
        return models().createModel(CreateModelRequest.newBuilder()
                .setModel(model)
                .setSettings(settings)
                .build());
    }

    /** Returns once the samples are served; none may be refused. */
    public void learn(List<Sample> samples) {
        LearnResponse response = send(samples);
        assertThat(response.getRefusedList()).isEmpty();
        awaitLearned(response.getReceipt());
    }

    LearnResponse send(List<Sample> samples) {
        return learning().learn(LearnRequest.newBuilder().addAllSamples(samples).build());
    }

    void awaitLearned(String receipt) {
        var unused = learning()
                .awaitLearned(
                        AwaitLearnedRequest.newBuilder().setReceipt(receipt).build());
    }

    PredictResponse predict(String model, String key) {
        return predictions().predict(Samples.probes(model, key).build());
    }

    ModelInfo info(String model, String key) {
        return models().getModel(
                        GetModelRequest.newBuilder().setModel(model).setKey(key).build());
    }

    ModelInfo awaitInfo(String model, Predicate<ModelInfo> reached) {
        return await().atMost(PATIENCE)
                .ignoreException(StatusRuntimeException.class)
                .until(() -> info(model, ""), reached);
    }

    void delete(String model, String key) {
        var unused = models().deleteModel(DeleteModelRequest.newBuilder()
                .setModel(model)
                .setKey(key)
                .build());
    }

    static void assertFails(Status.Code code, String part, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(StatusRuntimeException.class, failure -> {
            assertThat(failure.getStatus().getCode()).as(failure.getMessage()).isEqualTo(code);
            assertThat(failure.getStatus().getDescription()).contains(part);
        });
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
