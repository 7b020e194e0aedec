package io.gramline.server.grpc;

import io.gramline.server.api.LearningApi;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.AwaitLearnedResponse;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.LearnResponse;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.ListDeadLettersRequest;
import io.gramline.v1.ListDeadLettersResponse;
import io.gramline.v1.ReplayDeadLettersRequest;
import io.gramline.v1.ReplayDeadLettersResponse;
import io.grpc.stub.StreamObserver;

/** The learning operations over gRPC. */
final class LearningService extends LearningServiceGrpc.LearningServiceImplBase {
    private final LearningApi api;

    LearningService(LearningApi api) {
        this.api = api;
    }

    @Override
    public void learn(LearnRequest request, StreamObserver<LearnResponse> responses) {
        Calls.answer(responses, api.learn(request, CallMeter.caller()));
    }

    @Override
    public void awaitLearned(AwaitLearnedRequest request, StreamObserver<AwaitLearnedResponse> responses) {
        Calls.answer(responses, api.awaitLearned(request));
    }

    @Override
    public void listDeadLetters(ListDeadLettersRequest request, StreamObserver<ListDeadLettersResponse> responses) {
        Calls.answer(responses, api.listDeadLetters(request));
    }

    @Override
    public void replayDeadLetters(
            ReplayDeadLettersRequest request, StreamObserver<ReplayDeadLettersResponse> responses) {
        Calls.answer(responses, api.replayDeadLetters(request));
    }

    @Override
    public StreamObserver<LearnRequest> streamLearn(StreamObserver<LearnResponse> responses) {
        return OrderedStream.serve(
                responses, request -> api.learn(request, CallMeter.caller()), api.accumulatingReceipts());
    }
}
