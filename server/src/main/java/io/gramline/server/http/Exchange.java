package io.gramline.server.http;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import io.gramline.server.api.Caller;
import io.gramline.server.api.Statuses;
import io.gramline.server.limits.CallLimits;
import io.gramline.server.limits.Weights;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * One request and its reply, with the memory that they hold. The body is read whatever its Content-Type: curl calls
 * JSON a form, and Triton's client names none.
 */
final class Exchange {
    /** Makes the reply's JSON. */
    interface Answer {
        Future<String> to(Exchange exchange);
    }

    final RoutingContext call;
    final Caller caller;
    ByteString body = ByteString.EMPTY;

    private final Executor workers;
    private boolean over;

    Exchange(RoutingContext call, Caller caller, Executor workers) {
        this.call = call;
        this.caller = caller;
        this.workers = workers;
    }

    void answerBy(Answer answer, Duration patience) {
        long timer = call.vertx()
                .setTimer(
                        patience.toMillis(),
                        late -> refuse(
                                408,
                                Status.Code.DEADLINE_EXCEEDED,
                                "the request did not arrive within " + patience.toSeconds() + " s"));
        call.addEndHandler(ended -> {
            call.vertx().cancelTimer(timer);
            if (!call.response().ended()) {
                end(Future.succeededFuture());
            }
        });
        Long announced = Longs.tryParse(Objects.toString(call.request().getHeader(HttpHeaders.CONTENT_LENGTH), ""));
        if (fits(announced == null ? 0 : announced) && take(Weights.CALL)) {
            call.request().handler(this::receive);
            call.request().endHandler(whole -> {
                call.vertx().cancelTimer(timer);
                if (!over) {
                    Future.succeededFuture(this)
                            .compose(answer::to)
                            .onComplete(
                                    json -> end(Replies.send(call.response(), json)),
                                    failure -> end(Replies.fail(call.response(), failure)));
                }
            });
        }
    }

    private void receive(Buffer chunk) {
        if (!over && fits((long) body.size() + chunk.length()) && take(chunk.length())) {
            body = body.concat(UnsafeByteOperations.unsafeWrap(chunk.getBytes()));
        }
    }

    private boolean fits(long bytes) {
        if (bytes > CallLimits.MESSAGE_BYTES) {
            refuse(
                    413,
                    Status.Code.RESOURCE_EXHAUSTED,
                    "the body is over " + (CallLimits.MESSAGE_BYTES >> 20) + " MiB; send fewer rows a call");
        }
        return !over;
    }

    private boolean take(int bytes) {
        try {
            caller.lease().take(bytes);
        } catch (StatusRuntimeException e) {
            body = ByteString.EMPTY;
            end(Replies.fail(call.response(), e));
        }
        return !over;
    }

    private void refuse(int status, Status.Code code, String reason) {
        body = ByteString.EMPTY;
        end(Replies.fail(call.response(), status, code, reason));
    }

    private void end(Future<Void> written) {
        if (!over) {
            over = true;
            written.onComplete(done -> caller.lease().release());
        }
    }

    <B extends Message.Builder> B parse(B builder) {
        caller.lease().take(Weights.ofJson(body));
        return ApiJson.parse(body, builder);
    }

    <T> Future<T> onWorker(Callable<T> work) {
        return join(Statuses.callOn(caller.lease().on(workers), work));
    }

    <T> Future<T> join(CompletableFuture<T> pending) {
        if (call.response().closed()) {
            pending.cancel(false);
        } else if (!pending.isDone()) {
            // Otherwise a wait for a receipt would outlive its caller.
            call.addEndHandler(ended -> pending.cancel(false));
        }
        return Future.fromCompletionStage(pending, call.vertx().getOrCreateContext());
    }
}
