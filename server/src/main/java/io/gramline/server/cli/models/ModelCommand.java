package io.gramline.server.cli.models;

import com.google.protobuf.Message;
import io.gramline.server.cli.client.ClientCommand;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.http.ApiJson;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command on one model, which prints the server's answer for a person or as JSON. */
abstract class ModelCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "MODEL", description = "The model's name.")
    String model = "";

    @Option(names = "--json", description = "Print the API's JSON.")
    boolean json;

    final void answer(Message response, String forPeople) {
        answer(response, () -> out().println(Terminal.plain(forPeople)));
    }

    final void answer(Message response, Runnable forPeople) {
        if (json) {
            out().println(ApiJson.indented(response));
        } else {
            forPeople.run();
        }
    }

    /** A command that can pick one key of the model. */
    abstract static class Keyed extends ModelCommand {
        @Option(names = "--key", paramLabel = "KEY", description = "One key of the model.")
        String key = "";

        final String subject() {
            return key.isEmpty() ? "model " + model : "key " + key + " of model " + model;
        }
    }
}
