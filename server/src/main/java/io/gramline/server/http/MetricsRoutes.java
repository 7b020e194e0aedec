package io.gramline.server.http;

import io.gramline.server.metrics.CallMetrics;
import io.gramline.server.metrics.Metrics;
import io.grpc.Status;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Serves the metrics, and records the requests that reach the routes added after it. */
final class MetricsRoutes {
    private static final String ROUTE = "metrics.route";

    private final Metrics metrics;
    private final CallMetrics unknown;
    private final Map<Route, CallMetrics> byRoute = new ConcurrentHashMap<>();

    private MetricsRoutes(Metrics metrics) {
        this.metrics = metrics;
        unknown = metrics.calls("http", "other", false);
    }

    static void add(Router router, Admission admission, Metrics metrics) {
        router.route().handler(new MetricsRoutes(metrics)::record);
        router.get("/metrics")
                .handler(admission.to(
                        null,
                        exchange -> exchange.onWorker(() -> {
                                    String text = metrics.scrape();
                                    exchange.caller.lease().take(text.length());
                                    return text;
                                })
                                .onSuccess(text -> exchange.call
                                        .response()
                                        .putHeader(HttpHeaders.CONTENT_TYPE, Metrics.CONTENT_TYPE))));
    }

    /** Vert.x forgets a request's route once the request has failed. */
    static void noteRoute(RoutingContext call) {
        call.put(ROUTE, call.currentRoute());
    }

    private void record(RoutingContext call) {
        long start = System.nanoTime();
        call.addEndHandler(ended -> {
            Route route = call.get(ROUTE);
            CallMetrics calls = route == null
                    ? unknown
                    : byRoute.computeIfAbsent(route, known -> metrics.calls("http", known.getPath(), true));
            calls.record(
                    ended.failed()
                            ? Status.Code.CANCELLED
                            : Replies.code(call.response().getStatusCode()),
                    System.nanoTime() - start);
        });
        call.next();
    }
}
