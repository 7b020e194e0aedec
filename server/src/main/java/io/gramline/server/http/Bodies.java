package io.gramline.server.http;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.grpc.Status;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.function.BiFunction;

/** Reads a request's body, whatever its Content-Type: curl calls JSON a form, and Triton's client names none. */
final class Bodies {
    /** JSON takes about four times the room of the largest gRPC message. */
    static final int LARGEST = 16 << 20;

    private Bodies() {}

    static Handler<RoutingContext> answeredBy(BiFunction<RoutingContext, ByteString, Future<String>> answer) {
        return call -> {
            Buffer body = Buffer.buffer();
            call.request().handler(chunk -> {
                if (body.length() + chunk.length() <= LARGEST) {
                    body.appendBuffer(chunk);
                } else {
                    Replies.fail(
                            call.response(),
                            413,
                            Status.Code.RESOURCE_EXHAUSTED,
                            "the body is over " + (LARGEST >> 20) + " MiB; send fewer rows a call");
                }
            });
            call.request().endHandler(end -> {
                if (!call.response().ended()) {
                    Replies.send(
                            call.response(),
                            Future.succeededFuture(UnsafeByteOperations.unsafeWrap(body.getBytes()))
                                    .compose(bytes -> answer.apply(call, bytes)));
                }
            });
        };
    }
}
