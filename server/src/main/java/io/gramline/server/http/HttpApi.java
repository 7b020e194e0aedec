package io.gramline.server.http;

import io.gramline.server.GramlineServer;
import io.gramline.server.StartupException;
import io.gramline.server.inference.InferenceApi;
import io.grpc.Status;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The HTTP listener. It answers probes from the moment it listens, and calls once it has a server. */
public final class HttpApi implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            // Otherwise Vert.x leaves a cache folder behind after a crash.
            .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    private final Router router = Router.router(vertx);
    private final HttpServer listener =
            vertx.createHttpServer(new HttpServerOptions().setHandle100ContinueAutomatically(true));
    private volatile @Nullable GramlineServer server;

    private HttpApi() {}

    /** Starts to listen. Port 0 picks a free one. */
    public static HttpApi listen(String bind, int port) throws StartupException {
        HttpApi http = new HttpApi();
        try {
            InetAddress address = InetAddress.getByName(bind);
            http.addStandingRoutes(new OriginGuard(bind, address.isLoopbackAddress()));
            http.listener
                    .requestHandler(http.router)
                    .listen(SocketAddress.inetSocketAddress(new InetSocketAddress(address, port)))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return http;
        } catch (UnknownHostException | CompletionException e) {
            http.close();
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new StartupException(
                    "cannot listen for HTTP on " + bind + ":" + port + " (" + cause.getMessage()
                            + "); choose another --http-port or --bind",
                    cause);
        }
    }

    private void addStandingRoutes(OriginGuard guard) {
        router.route().handler(guard);
        for (String path : List.of("/healthz", "/v2/health/live")) {
            router.get(path)
                    .handler(call -> Replies.send(
                            call.response(), 200, JsonObject.of("live", true).encode()));
        }
        for (String path : List.of("/readyz", "/v2/health/ready")) {
            router.get(path).handler(call -> {
                GramlineServer running = server;
                sendReady(call, running != null && running.isReady());
            });
        }
        router.get("/v2")
                .handler(call -> Replies.send(call.response(), 200, ApiJson.compact(InferenceApi.serverMetadata())));
        router.errorHandler(
                400,
                call -> Replies.fail(
                        call.response(), 400, Status.Code.INVALID_ARGUMENT, "the path or the query is malformed"));
        router.errorHandler(404, call -> {
            if (server == null) {
                Replies.fail(call.response(), 503, Status.Code.UNAVAILABLE, "the server is starting; try again");
            } else {
                Replies.fail(
                        call.response(),
                        404,
                        Status.Code.NOT_FOUND,
                        "no such route; try POST /v1/predict, POST /v1/learn or GET /v1/models");
            }
        });
        router.errorHandler(
                405,
                call -> Replies.fail(
                        call.response(),
                        405,
                        Status.Code.UNIMPLEMENTED,
                        "this route does not take " + call.request().method()));
        router.errorHandler(500, call -> Replies.fail(call.response(), call.failure()));
    }

    static void sendReady(RoutingContext call, boolean ready) {
        Replies.send(
                call.response(),
                ready ? 200 : 503,
                JsonObject.of("ready", ready).encode());
    }

    public void serve(GramlineServer running) {
        ApiRoutes.addV1(router, running);
        ApiRoutes.addV2(router, new InferenceApi(running));
        server = running;
    }

    public int port() {
        return listener.actualPort();
    }

    @Override
    public void close() {
        vertx.close().await();
    }
}
