package io.gramline.server.http;

import io.gramline.server.access.Access;
import io.gramline.server.access.Grant;
import io.gramline.server.access.Scope;
import io.gramline.server.access.Tls;
import io.gramline.server.api.Caller;
import io.gramline.server.limits.CallLimits;
import io.grpc.Status;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Stands before every route but the probes: checks the caller's certificate and token before its body is read. */
record Admission(Access access, CallLimits limits, Executor workers) {
    /** @param scope null if any token will do */
    Handler<RoutingContext> to(@Nullable Scope scope, Exchange.Answer answer) {
        return call -> {
            MetricsRoutes.noteRoute(call);
            Grant grant = grant(call.request());
            if (scope != null) {
                grant.require(scope);
            }
            new Exchange(call, new Caller(grant, limits.memory().lease()), workers).answerBy(answer, limits.slow());
        };
    }

    private Grant grant(HttpServerRequest request) {
        Tls tls = access.tls();
        if (tls != null && tls.clients() != null) {
            // The handshake checks a certificate but does not insist on one, since a kubelet's probes have none.
            try {
                request.connection().sslSession().getPeerCertificates();
            } catch (SSLPeerUnverifiedException e) {
                throw Status.UNAUTHENTICATED
                        .withDescription("this server needs a client certificate")
                        .asRuntimeException();
            }
        }
        return access.tokens().grant(request.getHeader(HttpHeaders.AUTHORIZATION));
    }
}
