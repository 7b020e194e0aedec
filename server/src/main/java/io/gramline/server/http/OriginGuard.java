package io.gramline.server.http;

import com.google.common.net.InetAddresses;
import io.grpc.Status;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;

/** Keeps web pages of other sites, open in the user's browser, from reading or changing models. */
final class OriginGuard implements Handler<RoutingContext> {
    private final String bind;
    private final boolean loopbackOnly;

    OriginGuard(String bind, boolean loopbackOnly) {
        this.bind = bind;
        this.loopbackOnly = loopbackOnly;
    }

    @Override
    public void handle(RoutingContext call) {
        HostAndPort authority = call.request().authority();
        String origin = call.request().getHeader(HttpHeaders.ORIGIN);
        if (origin != null && (authority == null || !origin.endsWith("://" + spelled(authority)))) {
            refuse(call, "pages of another origin may not call this server");
        } else if (loopbackOnly && authority != null && !isLocal(authority.host())) {
            // A site can point its own name at 127.0.0.1, and so pass for the same origin.
            refuse(call, "a server on loopback is called by its address or as localhost");
        } else {
            call.next();
        }
    }

    private static String spelled(HostAndPort authority) {
        return authority.host() + (authority.port() < 0 ? "" : ":" + authority.port());
    }

    private boolean isLocal(String host) {
        String name = host.toLowerCase(Locale.ROOT);
        return name.equals(bind)
                || name.equals("localhost")
                || name.endsWith(".localhost")
                || InetAddresses.isUriInetAddress(name);
    }

    private static void refuse(RoutingContext call, String reason) {
        Replies.fail(call.response(), 403, Status.Code.PERMISSION_DENIED, reason);
    }
}
