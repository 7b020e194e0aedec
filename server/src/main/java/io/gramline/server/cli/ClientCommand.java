package io.gramline.server.cli;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** A command that calls a server. */
abstract class ClientCommand extends Subcommand {
    /** How gRPC reports an answer from something else, such as the HTTP port. */
    private static final Pattern NOT_GRPC = Pattern.compile("Network closed|HTTP status code");

    @Option(
            names = "--server",
            paramLabel = "HOST:PORT",
            defaultValue = "${env:GRAMLINE_SERVER:-127.0.0.1:8001}",
            description = "The server's gRPC address. Default: ${DEFAULT-VALUE}.")
    String server = "";

    abstract void run(Client client) throws Exception;

    @Override
    final void run() throws Exception {
        require(isHostAndPort(server), "--server takes HOST:PORT, such as 127.0.0.1:8001, not " + server);
        try (Client client = new Client(server)) {
            run(client);
        } catch (StatusRuntimeException e) {
            // A status with a cause was made on this side, by the transport.
            boolean unanswered = e.getCause() != null || e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED;
            if (unanswered || NOT_GRPC.matcher(Client.describe(e)).lookingAt()) {
                throw new CommandException(
                        "no Gramline server answers gRPC at " + server
                                + "; start one with 'gramline serve', or name its address with --server",
                        e);
            }
            throw e;
        }
    }

    private static boolean isHostAndPort(String address) {
        try {
            return address.matches("[^/]+:\\d{1,5}") && new URI("//" + address).getAuthority() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
