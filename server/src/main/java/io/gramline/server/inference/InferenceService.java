package io.gramline.server.inference;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Doubles;
import com.google.protobuf.ByteString;
import io.gramline.inference.GRPCInferenceServiceGrpc;
import io.gramline.inference.InferParameter;
import io.gramline.inference.InferRequestedOutput;
import io.gramline.inference.InferTensor;
import io.gramline.inference.ModelInferRequest;
import io.gramline.inference.ModelInferResponse;
import io.gramline.inference.ModelMetadataRequest;
import io.gramline.inference.ModelMetadataResponse;
import io.gramline.inference.ModelReadyRequest;
import io.gramline.inference.ModelReadyResponse;
import io.gramline.inference.ServerLiveRequest;
import io.gramline.inference.ServerLiveResponse;
import io.gramline.inference.ServerMetadataRequest;
import io.gramline.inference.ServerMetadataResponse;
import io.gramline.inference.ServerReadyRequest;
import io.gramline.inference.ServerReadyResponse;
import io.gramline.server.api.Caller;
import io.gramline.server.grpc.CallMeter;
import io.gramline.server.grpc.Calls;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** The protocol over gRPC. */
public final class InferenceService extends GRPCInferenceServiceGrpc.GRPCInferenceServiceImplBase {
    /** Up to this size, a prediction takes less time than a change of thread. */
    private static final int INLINE_BYTES = 4 << 10;

    private final InferenceApi api;

    public InferenceService(InferenceApi api) {
        this.api = api;
    }

    @Override
    public void serverLive(ServerLiveRequest request, StreamObserver<ServerLiveResponse> reply) {
        Calls.answer(
                reply,
                completedFuture(ServerLiveResponse.newBuilder().setLive(true).build()));
    }

    @Override
    public void serverReady(ServerReadyRequest request, StreamObserver<ServerReadyResponse> reply) {
        Calls.answer(
                reply,
                completedFuture(
                        ServerReadyResponse.newBuilder().setReady(api.isReady()).build()));
    }

    @Override
    public void modelReady(ModelReadyRequest request, StreamObserver<ModelReadyResponse> reply) {
        Calls.answer(
                reply,
                api.isReady(request.getName(), request.getVersion())
                        .thenApply(ready ->
                                ModelReadyResponse.newBuilder().setReady(ready).build()));
    }

    @Override
    public void serverMetadata(ServerMetadataRequest request, StreamObserver<ServerMetadataResponse> reply) {
        Calls.answer(reply, completedFuture(InferenceApi.serverMetadata()));
    }

    @Override
    public void modelMetadata(ModelMetadataRequest request, StreamObserver<ModelMetadataResponse> reply) {
        Calls.answer(reply, api.metadata(request.getName(), request.getVersion()));
    }

    @Override
    public void modelInfer(ModelInferRequest request, StreamObserver<ModelInferResponse> reply) {
        Caller caller = CallMeter.caller();
        Executor executor = request.getSerializedSize() <= INLINE_BYTES ? Runnable::run : api.workers(caller);
        Calls.answer(
                reply,
                completedFuture(request)
                        .thenComposeAsync(asked -> api.infer(toQuestion(asked, caller)), executor)
                        .thenApply(answer -> toResponse(request, answer)));
    }

    private static InferenceApi.Question toQuestion(ModelInferRequest request, Caller caller) {
        int raw = request.getRawInputContentsCount();
        if (raw > 0 && raw != request.getInputsCount()) {
            throw Status.INVALID_ARGUMENT
                    .withDescription(
                            "raw_input_contents has " + raw + " entries for " + request.getInputsCount() + " inputs")
                    .asRuntimeException();
        }
        List<Tensor> inputs = new ArrayList<>();
        for (InferTensor input : request.getInputsList()) {
            String name = input.getName();
            Datatype type = Datatype.of(name, input.getDatatype());
            if (raw > 0) {
                inputs.add(Tensor.ofRaw(
                        name, input.getShapeList(), type, request.getRawInputContents(inputs.size()), caller.lease()));
            } else if (type == Datatype.BYTES) {
                List<ByteString> elements = input.getContents().getBytesContentsList();
                inputs.add(Tensor.ofTexts(
                        name,
                        input.getShapeList(),
                        elements.stream()
                                .map(element -> Tensor.text(name, element))
                                .toList()));
            } else {
                inputs.add(Tensor.ofNumbers(name, input.getShapeList(), type.read(input.getContents())));
            }
        }
        String interval = parameter(request, "interval");
        return new InferenceApi.Question(
                request.getModelName(),
                request.getModelVersion(),
                parameter(request, "key"),
                interval.isEmpty() ? null : InferenceApi.level(interval),
                inputs,
                request.getOutputsList().stream()
                        .map(InferRequestedOutput::getName)
                        .toList(),
                caller);
    }

    private static String parameter(ModelInferRequest request, String name) {
        return request
                .getParametersOrDefault(name, InferParameter.getDefaultInstance())
                .getAllFields()
                .values()
                .stream()
                .map(Object::toString)
                .findFirst()
                .orElse("");
    }

    private static ModelInferResponse toResponse(ModelInferRequest request, InferenceApi.Answer answer) {
        ModelInferResponse.Builder response = ModelInferResponse.newBuilder()
                .setModelName(request.getModelName())
                .setModelVersion(answer.version())
                .setId(request.getId());
        if (!answer.unknownFeatures().isEmpty()) {
            response.putParameters(
                    "unknown_features",
                    InferParameter.newBuilder()
                            .setStringParam(answer.unknownFeatures())
                            .build());
        }
        for (Tensor output : answer.outputs()) {
            InferTensor.Builder tensor = response.addOutputsBuilder()
                    .setName(output.name)
                    .setDatatype(output.datatype().name())
                    .addAllShape(output.shape);
            if (request.getRawInputContentsCount() > 0) {
                response.addRawOutputContents(output.toRaw());
            } else {
                tensor.getContentsBuilder()
                        .addAllFp64Contents(Doubles.asList(output.numbers))
                        .addAllBytesContents(output.texts.stream()
                                .map(ByteString::copyFromUtf8)
                                .toList());
            }
        }
        return response.build();
    }
}
