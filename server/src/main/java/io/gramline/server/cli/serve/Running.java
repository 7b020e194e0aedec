package io.gramline.server.cli.serve;

import com.google.common.net.HostAndPort;
import io.gramline.server.GramlineServer;
import io.gramline.server.ServerOptions;
import io.gramline.server.StartupException;
import io.gramline.server.access.Access;
import io.gramline.server.access.Tls;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.http.HttpApi;
import io.gramline.server.inference.InferenceApi;
import io.gramline.server.inference.InferenceService;
import io.gramline.server.limits.CallLimits;
import java.io.PrintWriter;
import java.util.List;

/** A server with all its interfaces. */
public final class Running implements AutoCloseable {
    private final GramlineServer server;
    private final HttpApi http;
    private final String host;
    private final Access access;

    private Running(GramlineServer server, HttpApi http, String host, Access access) {
        this.server = server;
        this.http = http;
        this.host = host;
        this.access = access;
    }

    public static Running start(ServerOptions options, int httpPort, Access access, CallLimits limits)
            throws StartupException {
        // HTTP listens first: a busy port fails at once, and probes are answered while the models load.
        HttpApi http = HttpApi.listen(options.bind(), httpPort, access, limits);
        try {
            GramlineServer server = GramlineServer.start(
                    options, access, limits, started -> List.of(new InferenceService(new InferenceApi(started))));
            http.serve(server);
            return new Running(server, http, options.bind(), access);
        } catch (StartupException | RuntimeException e) {
            http.close();
            throw e;
        }
    }

    public GramlineServer server() {
        return server;
    }

    /** Whether a call needs neither a token nor a certificate. */
    boolean isOpen() {
        return access.tls() == null && !access.tokens().areRequired();
    }

    public String grpcAddress() {
        return HostAndPort.fromParts(host, server.grpcPort()).toString();
    }

    public String httpUrl() {
        return (access.tls() == null ? "http://" : "https://") + HostAndPort.fromParts(host, http.port());
    }

    void announce(PrintWriter out) {
        out.println("Gramline is ready. Ctrl-C stops it.");
        Terminal.table(
                out,
                List.of(
                        List.of("  gRPC", grpcAddress()),
                        List.of("  HTTP", httpUrl()),
                        List.of("  Kafka", server.bootstrapServers()),
                        List.of("  Access", describeAccess())));
    }

    private String describeAccess() {
        Tls tls = access.tls();
        return (access.tokens().areRequired() ? "tokens, " : "no tokens, ")
                + (tls == null ? "no TLS" : tls.clients() == null ? "TLS" : "mutual TLS");
    }

    /** Returns once the server has been closed. */
    void awaitStop() throws InterruptedException {
        try {
            server.awaitStop();
        } catch (IllegalStateException e) {
            throw new CommandException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        server.drain();
        http.close();
        server.close();
    }
}
