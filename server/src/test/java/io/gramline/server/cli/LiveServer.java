package io.gramline.server.cli;

import io.gramline.server.ServerOptions;
import io.gramline.server.access.Access;
import io.gramline.server.cli.serve.AccessOptions;
import io.gramline.server.cli.serve.AtExit;
import io.gramline.server.cli.serve.Running;
import io.gramline.server.limits.CallLimits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/** One server with every interface, shared by the tests of the command line, HTTP and the inference protocol. */
public final class LiveServer {
    /** Settings that leave nothing to tune, under which a model finds a plane almost exactly. */
    public static final String LINEAR = "--kernel linear --lambda 1e-6 --half-life off --scaling none --budget 64";

    static final Path DATA;
    static final Running RUNNING;

    static {
        try {
            DATA = Files.createTempDirectory(Path.of("target"), "live-server");
            ServerOptions options = ServerOptions.onFreePorts(DATA);
            RUNNING = new AtExit().open(() -> Running.start(options, 0, Access.LOCAL, CallLimits.standard()));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private LiveServer() {}

    /** A predictor of the same models, with its own access and limits. */
    static Running another(Access access, CallLimits limits) throws Exception {
        return another(access, limits, "gramline", ServerOptions.Role.PREDICT);
    }

    /** Another server, for the tests outside this package. */
    public record Other(String httpUrl, Runnable stop) implements AutoCloseable {
        private Other(Running running) {
            this(running.httpUrl(), running::close);
        }

        @Override
        public void close() {
            stop.run();
        }
    }

    /** A predictor of the same models. It needs tokens if any are given, as in a file of them. */
    public static Other predictor(String tokens) throws Exception {
        Path file = Files.writeString(Files.createTempFile(DATA, "tokens", ""), tokens.replace(';', '\n'));
        Access access = tokens.isEmpty()
                ? Access.LOCAL
                : CommandLine.populateCommand(new AccessOptions(), "--tokens-file=" + file)
                        .access();
        return new Other(another(access, CallLimits.standard()));
    }

    /** A server with topics of its own. */
    public static Other empty() throws Exception {
        return new Other(another(Access.LOCAL, CallLimits.standard(), "empty", ServerOptions.Role.ALL));
    }

    private static Running another(Access access, CallLimits limits, String prefix, ServerOptions.Role role)
            throws Exception {
        ServerOptions options = new ServerOptions(
                "127.0.0.1",
                0,
                0,
                Files.createTempDirectory(Path.of("target"), "predictor"),
                RUNNING.server().bootstrapServers(),
                Map.of(),
                prefix,
                role,
                true);
        return Running.start(options, 0, access, limits);
    }

    public static String grpcAddress() {
        return RUNNING.grpcAddress();
    }

    public static String httpUrl() {
        return RUNNING.httpUrl();
    }

    /** Runs a command against it. */
    public static Call call(String words, Object... more) {
        return Call.of(
                words,
                Stream.concat(Stream.of(more), Stream.of("--server", grpcAddress()))
                        .toArray());
    }
}
