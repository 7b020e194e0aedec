package io.gramline.server.http;

import io.gramline.server.api.Statuses;
import io.grpc.Status;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.Objects;

/** A reply is JSON unless its route has set another type. A failure is an object with an {@code error} text and gRPC's {@code code}. */
final class Replies {

    private Replies() {}

    /** Completes once the reply has left, or cannot. */
    static Future<Void> send(HttpServerResponse response, String json) {
        if (response.ended() || response.closed()) {
            return Future.succeededFuture();
        }
        if (!response.headers().contains(HttpHeaders.CONTENT_TYPE)) {
            response.putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
        }
        return response.putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Cross-Origin-Resource-Policy", "same-origin")
                .end(json + "\n");
    }

    /** Sets the status, and returns the JSON. */
    static String readiness(HttpServerResponse response, boolean ready) {
        response.setStatusCode(ready ? 200 : 503);
        return JsonObject.of("ready", ready).encode();
    }

    static Future<Void> fail(HttpServerResponse response, Throwable failure) {
        Status status = Statuses.of(failure).getStatus();
        return fail(
                response,
                httpStatus(status.getCode()),
                status.getCode(),
                Objects.toString(status.getDescription(), ""));
    }

    static Future<Void> fail(HttpServerResponse response, int status, Status.Code code, String message) {
        if (!response.headWritten()) {
            response.setStatusCode(status);
            if (status == 401) {
                response.putHeader("WWW-Authenticate", "Bearer");
            }
        }
        return send(
                response, JsonObject.of("error", message, "code", code.name()).encode());
    }

    /** The commonest code behind a status. */
    static Status.Code code(int status) {
        return switch (status) {
            case 400 -> Status.Code.INVALID_ARGUMENT;
            case 401 -> Status.Code.UNAUTHENTICATED;
            case 403 -> Status.Code.PERMISSION_DENIED;
            case 404 -> Status.Code.NOT_FOUND;
            case 405, 501 -> Status.Code.UNIMPLEMENTED;
            case 408, 504 -> Status.Code.DEADLINE_EXCEEDED;
            case 409 -> Status.Code.ALREADY_EXISTS;
            case 413, 429 -> Status.Code.RESOURCE_EXHAUSTED;
            case 503 -> Status.Code.UNAVAILABLE;
            default ->
                status < 400 ? Status.Code.OK : status < 500 ? Status.Code.INVALID_ARGUMENT : Status.Code.INTERNAL;
        };
    }

    /** For a request that is not HTTP, or too long to be read. Nothing after it on its connection can be trusted. */
    static void failToRead(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        HttpServerResponse response = request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        Future<Void> sent;
        if (cause instanceof TooLongHttpLineException) {
            sent = fail(response, 414, Status.Code.INVALID_ARGUMENT, "the request line is over 4 KiB");
        } else if (cause instanceof TooLongHttpHeaderException) {
            sent = fail(response, 431, Status.Code.INVALID_ARGUMENT, "the headers are over 8 KiB");
        } else {
            sent = fail(response, 400, Status.Code.INVALID_ARGUMENT, "the request is not HTTP/1.1");
        }
        sent.onComplete(done -> request.connection().close());
    }

    private static int httpStatus(Status.Code code) {
        return switch (code) {
            case INVALID_ARGUMENT, FAILED_PRECONDITION, OUT_OF_RANGE -> 400;
            case UNAUTHENTICATED -> 401;
            case PERMISSION_DENIED -> 403;
            case NOT_FOUND -> 404;
            case ALREADY_EXISTS, ABORTED -> 409;
            case RESOURCE_EXHAUSTED -> 429;
            case UNIMPLEMENTED -> 501;
            case UNAVAILABLE -> 503;
            case DEADLINE_EXCEEDED -> 504;
            default -> 500;
        };
    }
}
