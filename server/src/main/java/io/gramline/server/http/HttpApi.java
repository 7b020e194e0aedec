package io.gramline.server.http;

import io.gramline.server.GramlineServer;
import io.gramline.server.StartupException;
import io.gramline.server.access.Access;
import io.gramline.server.access.Tls;
import io.gramline.server.api.Backend;
import io.gramline.server.dashboard.Dashboard;
import io.gramline.server.inference.InferenceApi;
import io.gramline.server.limits.CallLimits;
import io.grpc.Status;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.net.TrustOptions;
import io.vertx.ext.web.Router;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The HTTP listener. It answers probes from the moment it listens, and calls once it has a server. */
public final class HttpApi implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            // Otherwise Vert.x leaves a cache folder behind after a crash.
            .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    private final Router router = Router.router(vertx);
    private final ExecutorService workers =
            Backend.pool("gramline-http-%d", Runtime.getRuntime().availableProcessors());
    private final HttpServer listener;
    private final Admission admission;
    private volatile @Nullable GramlineServer server;

    private HttpApi(Access access, CallLimits limits) {
        // HTTP/1.1 alone, so that a connection carries one request at a time.
        HttpServerOptions options = new HttpServerOptions()
                .setHandle100ContinueAutomatically(true)
                .setHttp2ClearTextEnabled(false)
                .setUseAlpn(false);
        Tls tls = access.tls();
        if (tls != null) {
            options.setSsl(true).setKeyCertOptions(KeyCertOptions.wrap(tls.identity()));
            if (tls.clients() != null) {
                options.setTrustOptions(TrustOptions.wrap(tls.clients())).setClientAuth(ClientAuth.REQUEST);
            }
        }
        listener = vertx.createHttpServer(options);
        admission = new Admission(access, limits, workers);
    }

    /** Starts to listen. Port 0 picks a free one. */
    public static HttpApi listen(String bind, int port, Access access, CallLimits limits) throws StartupException {
        InetAddress address = access.listenAddress(bind);
        HttpApi http = new HttpApi(access, limits);
        Connections connections = new Connections(limits);
        http.router.route().handler(connections).handler(new OriginGuard(access, bind, address.isLoopbackAddress()));
        http.addStandingRoutes();
        Dashboard.addTo(http.router);
        try {
            http.vertx
                    .deployVerticle(onOneEventLoop -> {
                        http.vertx.setPeriodic(limits.tickMillis(), tick -> connections.enforceDeadlines());
                        return http.listener
                                .connectionHandler(connections::connected)
                                .exceptionHandler(handshakeFailed -> {})
                                .invalidRequestHandler(Replies::failToRead)
                                .requestHandler(http.router)
                                .listen(SocketAddress.inetSocketAddress(new InetSocketAddress(address, port)));
                    })
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return http;
        } catch (CompletionException e) {
            http.close();
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new StartupException(
                    "cannot listen for HTTP on " + bind + ":" + port + " (" + cause.getMessage()
                            + "); choose another --http-port or --bind",
                    cause);
        }
    }

    private void addStandingRoutes() {
        for (String path : List.of("/healthz", "/v2/health/live")) {
            router.get(path)
                    .handler(call -> Replies.send(
                            call.response(), JsonObject.of("live", true).encode()));
        }
        for (String path : List.of("/readyz", "/v2/health/ready")) {
            router.get(path).handler(call -> {
                GramlineServer running = server;
                Replies.send(call.response(), Replies.readiness(call.response(), running != null && running.isReady()));
            });
        }
        router.get("/v2")
                .handler(admission.to(
                        null, exchange -> Future.succeededFuture(ApiJson.compact(InferenceApi.serverMetadata()))));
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

    public void serve(GramlineServer running) {
        MetricsRoutes.add(router, admission, running.metrics());
        ApiRoutes routes = new ApiRoutes(router, admission);
        routes.addV1(running);
        routes.addV2(new InferenceApi(running));
        server = running;
    }

    public int port() {
        return listener.actualPort();
    }

    /** Takes no new call, and lets those under way end. */
    @Override
    public void close() {
        listener.shutdown(CallLimits.DRAIN.toSeconds(), TimeUnit.SECONDS).await();
        vertx.close().await();
        workers.shutdownNow();
    }
}
