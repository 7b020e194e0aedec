package io.gramline.server.http;

import io.gramline.server.api.Statuses;
import io.grpc.Status;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.Objects;

/** Every reply is JSON. A failure is an object with an {@code error} text and gRPC's {@code code}. */
final class Replies {

    private Replies() {}

    /** Completes once the reply has left, or cannot. */
    static Future<Void> send(HttpServerResponse response, String json) {
        if (response.ended() || response.closed()) {
            return Future.succeededFuture();
        }
        return response.putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                .putHeader("X-Content-Type-Options", "nosniff")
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
