package io.gramline.server.cli.files;

import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.client.ClientCommand;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.table.FileRow;
import io.gramline.server.table.Layout;
import io.gramline.server.table.RowReader;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.Row;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that asks a model about the rows of a file. */
abstract class ModelQuery extends ClientCommand {
    @Option(names = "--model", required = true, paramLabel = "NAME", description = "The model that answers.")
    String model = "";

    @Option(names = "--key", paramLabel = "KEY", description = "The key of every row.")
    String key = "";

    @Mixin
    FileOptions file = new FileOptions();

    private List<String> vectorOrder = List.of();

    abstract void ask(Client client, ModelInfo info, Input input, RowReader rows) throws Exception;

    @Override
    protected final void run(Client client) throws Exception {
        require(key.isEmpty() || file.keyColumn == null, "give --key or --key-column, not both");
        try (Input input = new Input(file, err(), true)) {
            ModelInfo info = client.model(model, "");
            if (info.getSamplesLearned() == 0) {
                throw new CommandException("model " + model + " has learnt no samples yet");
            }
            vectorOrder = FeedCommand.vectorOrder(info);
            Layout known = Layout.of(client.withFeatures(info));
            RowReader rows = input.forPredicting(known, file.choices(List.of(), List.of()));
            requireKeys(known, rows.layout(), key);
            ask(client, info, input, rows);
        }
    }

    static void requireKeys(Layout model, Layout file, String key) {
        if (key.isEmpty() && model.keyColumn() != null && file.keyColumn() == null) {
            throw new CommandException("the file lacks the model's key column, " + model.keyColumn()
                    + "; name another with --key-column, or give one --key for all rows");
        }
    }

    final String keyOf(FileRow.Usable row) {
        return key.isEmpty() ? row.key() : key;
    }

    final Row toMessage(FileRow.Usable row) {
        return row.toMessage(vectorOrder);
    }
}
