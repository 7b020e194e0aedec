package io.gramline.server;

import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Collects the responses of a streaming call. */
final class Responses<R> implements StreamObserver<R> {
    private final List<R> received = new ArrayList<>();
    private final CompletableFuture<List<R>> all = new CompletableFuture<>();

    /** Sends all the requests without waiting for a response. */
    static <Q, R> List<R> to(Function<StreamObserver<R>, StreamObserver<Q>> call, List<Q> requests) throws Throwable {
        Responses<R> responses = new Responses<>();
        StreamObserver<Q> sender = call.apply(responses);
        requests.forEach(sender::onNext);
        sender.onCompleted();
        try {
            return responses
                    .all
                    .orTimeout(TestClient.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause();
        }
    }

    @Override
    public void onNext(R response) {
        received.add(response);
    }

    @Override
    public void onError(Throwable failure) {
        all.completeExceptionally(failure);
    }

    @Override
    public void onCompleted() {
        all.complete(received);
    }
}
