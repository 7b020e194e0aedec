package io.gramline.server.grpc;

import io.gramline.server.api.Statuses;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A bidirectional call with one response for each request, in order. It reads a request only while few are unanswered,
 * so a caller that sends too fast, or reads too slowly, is held back by the transport. The first failure ends the call.
 * Results arrive on any thread, and the lock keeps the response observer to one at a time.
 */
final class OrderedStream<Q, R> implements StreamObserver<Q> {
    private static final int WINDOW = 4;

    private final ServerCallStreamObserver<R> responses;
    private final Function<Q, CompletableFuture<R>> handler;
    private final UnaryOperator<R> inOrder;
    private final Queue<CompletableFuture<R>> unanswered = new ArrayDeque<>();
    private boolean lastRequestSeen;
    private boolean ended;

    private OrderedStream(
            ServerCallStreamObserver<R> responses,
            Function<Q, CompletableFuture<R>> handler,
            UnaryOperator<R> inOrder) {
        this.responses = responses;
        this.handler = handler;
        this.inOrder = inOrder;
    }

    /** {@code inOrder} sees each response just before it is sent. */
    static <Q, R> StreamObserver<Q> serve(
            StreamObserver<R> observer, Function<Q, CompletableFuture<R>> handler, UnaryOperator<R> inOrder) {
        ServerCallStreamObserver<R> responses = (ServerCallStreamObserver<R>) observer;
        OrderedStream<Q, R> stream = new OrderedStream<>(responses, handler, inOrder);
        responses.disableAutoRequest();
        responses.setOnReadyHandler(stream::send);
        responses.setOnCancelHandler(stream::end);
        responses.request(WINDOW);
        return stream;
    }

    @Override
    public synchronized void onNext(Q request) {
        if (!ended) {
            CompletableFuture<R> result = handler.apply(request);
            unanswered.add(result);
            var unused = result.whenComplete((response, failure) -> send());
        }
    }

    @Override
    public void onError(Throwable failure) {
        end();
    }

    @Override
    public synchronized void onCompleted() {
        lastRequestSeen = true;
        send();
    }

    private synchronized void send() {
        while (!ended && !unanswered.isEmpty() && unanswered.element().isDone() && responses.isReady()) {
            try {
                responses.onNext(inOrder.apply(unanswered.remove().join()));
                responses.request(1);
            } catch (RuntimeException e) {
                end();
                responses.onError(Statuses.of(e));
            }
        }
        if (!ended && lastRequestSeen && unanswered.isEmpty()) {
            end();
            responses.onCompleted();
        }
    }

    private synchronized void end() {
        ended = true;
        unanswered.clear();
    }
}
