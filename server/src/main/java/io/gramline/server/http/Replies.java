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

    static void send(HttpServerResponse response, Future<String> json) {
        json.onComplete(body -> send(response, 200, body), failure -> fail(response, failure));
    }

    static void send(HttpServerResponse response, int status, String json) {
        if (!response.ended() && !response.closed()) {
            response.setStatusCode(status)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                    .putHeader("X-Content-Type-Options", "nosniff")
                    .end(json + "\n");
        }
    }

    static void fail(HttpServerResponse response, Throwable failure) {
        Status status = Statuses.of(failure).getStatus();
        fail(response, httpStatus(status.getCode()), status.getCode(), Objects.toString(status.getDescription(), ""));
    }

    static void fail(HttpServerResponse response, int status, Status.Code code, String message) {
        send(
                response,
                status,
                JsonObject.of("error", message, "code", code.name()).encode());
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
