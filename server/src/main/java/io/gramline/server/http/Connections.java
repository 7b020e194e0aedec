package io.gramline.server.http;

import io.gramline.server.limits.CallLimits;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Bounds the number of connections, and how long each may keep the server waiting. Used from one event loop. */
final class Connections implements Handler<RoutingContext> {
    private static final class Use {
        long since = System.nanoTime();
        int calls;
        boolean hasCalled;
    }

    private final CallLimits limits;
    private final Map<HttpConnection, Use> open = new HashMap<>();

    Connections(CallLimits limits) {
        this.limits = limits;
    }

    void connected(HttpConnection connection) {
        if (open.size() >= limits.connections()) {
            hangUp(connection);
        } else {
            open.put(connection, new Use());
            connection.closeHandler(closed -> open.remove(connection));
        }
    }

    /** Runs first for every request. */
    @Override
    public void handle(RoutingContext call) {
        HttpConnection connection = call.request().connection();
        Use use = open.get(connection);
        if (use == null || isBackedUp(connection)) {
            hangUp(connection);
            return;
        }
        use.calls++;
        use.hasCalled = true;
        call.addEndHandler(ended -> {
            use.calls--;
            use.since = System.nanoTime();
        });
        call.next();
    }

    void enforceDeadlines() {
        Map.copyOf(open).forEach((connection, use) -> {
            Duration limit = use.hasCalled && !isBackedUp(connection) ? limits.idle() : limits.slow();
            if (use.calls == 0 && System.nanoTime() - use.since > limit.toNanos()) {
                hangUp(connection);
            }
        });
    }

    /** Whether earlier replies have yet to be read. */
    private static boolean isBackedUp(HttpConnection connection) {
        return !((ConnectionBase) connection).channel().isWritable();
    }

    /** Vert.x's own close would wait for the replies to be read. */
    private static void hangUp(HttpConnection connection) {
        var unused = ((ConnectionBase) connection)
                .channel()
                .pipeline()
                .firstContext()
                .close();
    }
}
