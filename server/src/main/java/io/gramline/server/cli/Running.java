package io.gramline.server.cli;

import com.google.common.net.HostAndPort;
import io.gramline.server.GramlineServer;
import io.gramline.server.ServerOptions;
import io.gramline.server.StartupException;
import io.gramline.server.http.HttpApi;
import io.gramline.server.inference.InferenceApi;
import io.gramline.server.inference.InferenceService;
import java.io.PrintWriter;
import java.util.List;

/** A server with all its interfaces. */
final class Running implements AutoCloseable {
    private final GramlineServer server;
    private final HttpApi http;
    private final String host;

    private Running(GramlineServer server, HttpApi http, String host) {
        this.server = server;
        this.http = http;
        this.host = host;
    }

    static Running start(ServerOptions options, int httpPort) throws StartupException {
        // HTTP listens first: a busy port fails at once, and probes are answered while the models load.
        HttpApi http = HttpApi.listen(options.bind(), httpPort);
        try {
            GramlineServer server =
                    GramlineServer.start(options, started -> List.of(new InferenceService(new InferenceApi(started))));
            http.serve(server);
            return new Running(server, http, options.bind());
        } catch (StartupException | RuntimeException e) {
            http.close();
            throw e;
        }
    }

    String grpcAddress() {
        return HostAndPort.fromParts(host, server.grpcPort()).toString();
    }

    String httpUrl() {
        return "http://" + HostAndPort.fromParts(host, http.port());
    }

    void announce(PrintWriter out) {
        out.println("Gramline is ready. Ctrl-C stops it.");
        Terminal.table(
                out,
                List.of(
                        List.of("  gRPC", grpcAddress()),
                        List.of("  HTTP", httpUrl()),
                        List.of("  Kafka", server.bootstrapServers())));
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
        http.close();
        server.close();
    }
}
