package io.gramline.server.http;

import com.google.common.net.InetAddresses;
import io.gramline.server.access.Access;
import io.grpc.Status;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;

/** Keeps web pages of other sites, open in the user's browser, from reading or changing models. */
final class OriginGuard implements Handler<RoutingContext> {
    private final Access access;
    private final String bind;
    private final boolean loopbackOnly;

    OriginGuard(Access access, String bind, boolean loopbackOnly) {
        this.access = access;
        this.bind = bind;
        this.loopbackOnly = loopbackOnly;
    }

    @Override
    public void handle(RoutingContext call) {
        HostAndPort authority = call.request().authority();
        String origin = call.request().getHeader(HttpHeaders.ORIGIN);
        if (origin != null && (authority == null || !origin.endsWith("://" + spelled(authority)))) {
            refuse(call, "pages of another origin may not call this server");
        } else if (authority != null && !mayBeCalledAs(authority.host())) {

            refuse(
                    call,
                    "a server without tokens is called by its address, as localhost, or by a name that --allow-host gives");
        } else {
            call.next();
        }
    }

    private static String spelled(HostAndPort authority) {
        return authority.host() + (authority.port() < 0 ? "" : ":" + authority.port());
    }

    /**
     * A site can point its own name at this server, and so pass for the same origin. It gains nothing where it lacks a
     * token or a certificate for that name, and it cannot own a name without a dot, such as a container's.
     */
    private boolean mayBeCalledAs(String host) {
        String name = host.toLowerCase(Locale.ROOT);
        return access.tokens().areRequired()
                || access.tls() != null
                || access.hostNames().contains(name)
                || (!loopbackOnly && name.indexOf('.') < 0)
                || name.equalsIgnoreCase(bind)
                || name.equals("localhost")
                || name.endsWith(".localhost")
                || InetAddresses.isUriInetAddress(name);
    }

    private static void refuse(RoutingContext call, String reason) {
        Replies.fail(call.response(), 403, Status.Code.PERMISSION_DENIED, reason);
    }
}
