package io.gramline.server.cli.client;

import io.gramline.server.cli.terminal.Subcommand;
import io.grpc.StatusRuntimeException;
import picocli.CommandLine.Mixin;

/** A command that calls a server. */
public abstract class ClientCommand extends Subcommand {
    @Mixin
    ConnectionOptions connection = new ConnectionOptions();

    protected abstract void run(Client client) throws Exception;

    @Override
    protected final void run() throws Exception {
        require(
                connection.isHostAndPort(),
                "--server takes HOST:PORT, such as 127.0.0.1:8001, not " + connection.server);
        try (Client client = connection.connect()) {
            run(client);
        } catch (StatusRuntimeException e) {
            throw connection.explain(e);
        }
    }
}
