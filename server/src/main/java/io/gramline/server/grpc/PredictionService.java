package io.gramline.server.grpc;

import io.gramline.server.api.Caller;
import io.gramline.server.api.PredictionApi;
import io.gramline.server.api.Statuses;
import io.gramline.v1.CompareRequest;
import io.gramline.v1.CompareResponse;
import io.gramline.v1.ExplainRequest;
import io.gramline.v1.ExplainResponse;
import io.gramline.v1.InspectRequest;
import io.gramline.v1.InspectResponse;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.PredictionServiceGrpc;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;

/** A small prediction takes less time than a change of thread, so it runs on the transport's. */
final class PredictionService extends PredictionServiceGrpc.PredictionServiceImplBase {
    private static final int FEW_ROWS = 64;
    private static final Executor HERE = Runnable::run;

    private final PredictionApi api;

    PredictionService(PredictionApi api) {
        this.api = api;
    }

    @Override
    public void predict(PredictRequest request, StreamObserver<PredictResponse> responses) {
        Calls.answer(responses, predict(request));
    }

    @Override
    public StreamObserver<PredictRequest> streamPredict(StreamObserver<PredictResponse> responses) {
        return OrderedStream.serve(responses, this::predict, UnaryOperator.identity());
    }

    private CompletableFuture<PredictResponse> predict(PredictRequest request) {
        boolean small = request.getRowsCount() <= FEW_ROWS && !request.hasInterval();
        Caller caller = CallMeter.caller();
        return Statuses.callOn(small ? HERE : api.workers(caller), () -> api.predict(request, caller));
    }

    @Override
    public void explain(ExplainRequest request, StreamObserver<ExplainResponse> responses) {
        Caller caller = CallMeter.caller();
        Calls.answer(responses, Statuses.callOn(api.workers(caller), () -> api.explain(request, caller)));
    }

    @Override
    public void inspect(InspectRequest request, StreamObserver<InspectResponse> responses) {
        Caller caller = CallMeter.caller();
        Calls.answer(responses, Statuses.callOn(api.workers(caller), () -> api.inspect(request, caller)));
    }

    @Override
    public void compare(CompareRequest request, StreamObserver<CompareResponse> responses) {
        Caller caller = CallMeter.caller();
        Calls.answer(responses, Statuses.callOn(api.workers(caller), () -> api.compare(request, caller)));
    }
}
