package io.gramline.server.dashboard;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.MimeMapping;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The routes of the page and of its scripts and styles, which come from the class path. */
public final class Dashboard {
    /** The page may load from, and call, its own server alone, and no text can become markup or a script. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    private final Map<String, Buffer> files = new ConcurrentHashMap<>();

    private Dashboard() {}

    public static void addTo(Router router) {
        Dashboard dashboard = new Dashboard();
        router.get("/").handler(call -> dashboard.send(call, "index.html"));
        router.getWithRegex("/dashboard/(?<file>\\w[\\w.-]*\\.(?:js|css|svg))")
                .handler(call -> dashboard.send(call, call.pathParam("file")));
    }

    private void send(RoutingContext call, String name) {
        Buffer file = files.computeIfAbsent(name, Dashboard::read);
        if (file == null) {
            call.next();
            return;
        }
        call.response()
                .putHeader(HttpHeaders.CONTENT_TYPE, MimeMapping.mimeTypeForFilename(name) + "; charset=utf-8")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Cross-Origin-Opener-Policy", "same-origin")
                .putHeader("Cross-Origin-Resource-Policy", "same-origin")
                .end(file);
    }

    private static @Nullable Buffer read(String name) {
        try (InputStream in = Dashboard.class.getResourceAsStream(name.startsWith("uPlot.") ? UPLOT + name : name)) {
            return in == null ? null : Buffer.buffer(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
