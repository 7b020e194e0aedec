package io.gramline.server.cli.client;

import io.gramline.server.grpc.GrpcEndpoint;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.ListKeysRequest;
import io.gramline.v1.ListKeysResponse;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelServiceGrpc;
import io.gramline.v1.PredictionServiceGrpc;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection to a server. */
public final class Client implements AutoCloseable {
    public static final int PAGE_SIZE = 1_000;
    public static final int BATCH_BYTES = 1 << 20;

    /** For calls whose work does not grow with the data. */
    private static final Duration DEADLINE = Duration.ofMinutes(2);

    /** An overloaded server has done nothing with a call that it refused, so the call can be made again. */
    private static final Map<String, ?> RETRIES = Map.of(
            "methodConfig",
            List.of(Map.of(
                    "name",
                            List.of(
                                    Map.of("service", PredictionServiceGrpc.SERVICE_NAME),
                                    Map.of("service", LearningServiceGrpc.SERVICE_NAME)),
                    "retryPolicy",
                            Map.of(
                                    "retryableStatusCodes",
                                    List.of("RESOURCE_EXHAUSTED"),
                                    "maxAttempts",
                                    10.0,
                                    "initialBackoff",
                                    "0.1s",
                                    "maxBackoff",
                                    "5s",
                                    "backoffMultiplier",
                                    2.0))));

    private final ManagedChannel channel;

    /** @param authorization the value of that header, if there is a token */
    public Client(String address, ChannelCredentials credentials, @Nullable String authorization) {
        Metadata headers = new Metadata();
        if (authorization != null) {
            headers.put(GrpcEndpoint.AUTHORIZATION, authorization);
        }
        channel = Grpc.newChannelBuilder("dns:///" + address, credentials)
                .maxInboundMessageSize(Integer.MAX_VALUE)
                .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                .defaultServiceConfig(RETRIES)
                .maxRetryAttempts(10)
                .perRpcBufferLimit(4L * BATCH_BYTES)
                .build();
    }

    /** For the calls that take as long as they take. */
    public Channel channel() {
        return channel;
    }

    public PredictionServiceGrpc.PredictionServiceBlockingStub predictions() {
        return PredictionServiceGrpc.newBlockingStub(channel).withDeadlineAfter(DEADLINE);
    }

    public PredictionServiceGrpc.PredictionServiceFutureStub futurePredictions() {
        return PredictionServiceGrpc.newFutureStub(channel).withDeadlineAfter(DEADLINE);
    }

    public LearningServiceGrpc.LearningServiceBlockingStub learning() {
        return LearningServiceGrpc.newBlockingStub(channel);
    }

    public ModelServiceGrpc.ModelServiceBlockingStub models() {
        return ModelServiceGrpc.newBlockingStub(channel).withDeadlineAfter(DEADLINE);
    }

    public ModelInfo model(String model, String key) {
        return models().getModel(
                        GetModelRequest.newBuilder().setModel(model).setKey(key).build());
    }

    /** The model, with the features of one of its keys if it has seen none without a key. */
    public ModelInfo withFeatures(ModelInfo model) {
        if (model.getFeaturesCount() > 0 || model.getKeys() == 0) {
            return model;
        }
        ListKeysResponse first = models().listKeys(ListKeysRequest.newBuilder()
                .setModel(model.getModel())
                .setPageSize(1)
                .build());
        return first.getKeysCount() == 0
                ? model
                : model(model.getModel(), first.getKeys(0).getKey());
    }

    public void forEachKey(String model, Consumer<ModelInfo> action) {
        ListKeysRequest.Builder request =
                ListKeysRequest.newBuilder().setModel(model).setPageSize(PAGE_SIZE);
        do {
            ListKeysResponse page = models().listKeys(request.build());
            page.getKeysList().forEach(action);
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
    }

    public static <T> T await(Future<T> call) throws InterruptedException {
        try {
            return call.get();
        } catch (ExecutionException e) {
            throw Status.fromThrowable(e).asRuntimeException();
        }
    }

    public static boolean is(StatusRuntimeException refusal, Status.Code code) {
        return refusal.getStatus().getCode() == code;
    }

    public static String describe(StatusRuntimeException refusal) {
        Status status = refusal.getStatus();
        return Objects.requireNonNullElse(
                status.getDescription(), status.getCode().name());
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
