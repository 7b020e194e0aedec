package io.gramline.server.grpc;

import io.gramline.server.api.Statuses;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;

/** Answers unary calls. */
public final class Calls {
    private Calls() {}

    /** Sends a future's result, and cancels the future if the caller goes away. Call it before the handler returns. */
    public static <T> void answer(StreamObserver<T> responses, CompletableFuture<T> result) {
        if (!result.isDone()) {
            ((ServerCallStreamObserver<T>) responses).setOnCancelHandler(() -> result.cancel(false));
        }
        send(responses, result);
    }

    static <T> void send(StreamObserver<T> responses, CompletableFuture<T> result) {
        var unused = result.whenComplete((response, failure) -> {
            if (failure != null) {
                responses.onError(Statuses.of(failure));
            } else {
                responses.onNext(response);
                responses.onCompleted();
            }
        });
    }
}
