package io.gramline.server.cli.files;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.FieldMask;
import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.client.ClientCommand;
import io.gramline.server.cli.models.ModelReport;
import io.gramline.server.cli.models.ServingOptions;
import io.gramline.server.cli.models.SettingsOptions;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.cli.terminal.Progress;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.table.FileRow;
import io.gramline.server.table.Layout;
import io.gramline.server.table.RowReader;
import io.gramline.server.table.TableException;
import io.gramline.v1.CreateModelRequest;
import io.gramline.v1.FeatureInfo;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Row;
import io.gramline.v1.Sample;
import io.gramline.v1.UpdateModelRequest;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "feed",
        description = "Send a file's rows to a model, and return once the last is being served.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nA new model is created with the settings given, and remembers how the columns were read.",
            "%nExamples:",
            "  gramline feed sales.csv --model demand",
            "  gramline feed sales.csv --model by-city --target units --key-column city"
        })
public final class FeedCommand extends ClientCommand {
    private static final FieldMask LAYOUT_FIELDS = FieldMask.newBuilder()
            .addAllPaths(List.of("features", "categorical", "targets", "task", "metadata"))
            .build();

    @Option(names = "--model", required = true, paramLabel = "NAME", description = "The model that learns.")
    String model = "";

    @Option(names = "--key", paramLabel = "KEY", description = "The key of every row.")
    String key = "";

    @Mixin
    FileOptions file = new FileOptions();

    @Mixin
    SettingsOptions settings = new SettingsOptions();

    @Mixin
    ServingOptions serving = new ServingOptions();

    @Override
    protected void run(Client client) throws Exception {
        require(key.isEmpty() || file.keyColumn == null, "give --key or --key-column, not both");
        ModelSettings given = serving.addTo(settings.checked());
        try (Input input = new Input(file, err(), true)) {
            ModelInfo existing = existing(client, given);
            Layout known = existing == null ? Layout.of(given) : Layout.of(client.withFeatures(existing));
            RowReader rows = input.forLearning(known, file.choices(settings.targets, settings.categorical));
            ModelQuery.requireKeys(known, rows.layout(), key);
            ModelInfo before = prepare(client, existing, given, rows.layout());
            long sent = send(client, input, rows, vectorOrder(before));
            ModelInfo after = client.model(model, "");
            long deadLettered =
                    after.getCounts().getRejected() - before.getCounts().getRejected();
            if (deadLettered > 0) {
                Terminal.note(
                        err(),
                        "the learner rejected " + Terminal.count(deadLettered, "sample")
                                + " meanwhile; 'gramline dead-letters list' says why");
            }
            input.requireAnyUsed(sent);
            out().println("Sent " + Terminal.count(sent, "row") + " and rejected " + Terminal.count(input.rejected())
                    + ". Model " + Terminal.plain(model) + " has learnt "
                    + Terminal.count(after.getSamplesLearned(), "sample") + ".");
        }
    }

    private @Nullable ModelInfo existing(Client client, ModelSettings given) {
        ModelInfo existing;
        try {
            existing = client.model(model, "");
        } catch (StatusRuntimeException e) {
            if (Client.is(e, Status.Code.NOT_FOUND)) {
                return null;
            }
            throw e;
        }
        Map<FieldDescriptor, Object> current =
                new HashMap<>(existing.getInForce().getAllFields());
        current.putAll(existing.getSettings().getAllFields());
        given.getAllFields().forEach((field, value) -> {
            if (!value.equals(current.get(field))) {
                throw new CommandException("model " + model + " exists with another " + ModelReport.settingName(field)
                        + "; leave the option out, or change the model with 'gramline models update'");
            }
        });
        return existing;
    }

    /** The first file that a model sees declares its columns. */
    private ModelInfo prepare(Client client, @Nullable ModelInfo existing, ModelSettings given, Layout layout) {
        if (existing == null) {
            return client.models()
                    .createModel(CreateModelRequest.newBuilder()
                            .setModel(model)
                            .setSettings(layout.declareIn(given))
                            .build());
        }
        if (existing.getSamplesLearned() > 0 || existing.getSettings().getFeaturesCount() > 0) {
            return existing;
        }
        return client.models()
                .updateModel(UpdateModelRequest.newBuilder()
                        .setModel(model)
                        .setSettings(layout.declareIn(existing.getSettings()))
                        .setUpdateMask(LAYOUT_FIELDS)
                        .build());
    }

    /** The order that a vector follows; empty if keys may differ in their late features. */
    static List<String> vectorOrder(ModelInfo model) {
        if (model.getKeys() > 0) {
            return List.of();
        }
        return model.getFeaturesCount() == 0
                ? List.copyOf(model.getSettings().getFeaturesList())
                : model.getFeaturesList().stream().map(FeatureInfo::getName).toList();
    }

    private long send(Client client, Input input, RowReader rows, List<String> order) throws InterruptedException {
        try (Progress progress = input.progress("Learning")) {
            Sender sender = new Sender(client, input, progress);
            try {
                for (FileRow row = rows.next(); row != null; row = rows.next()) {
                    if (row instanceof FileRow.Usable usable) {
                        sender.add(row.line(), toSample(usable, order));
                    } else if (row instanceof FileRow.Rejected rejected) {
                        input.reject(row.line(), rejected.reason());
                    }
                    sender.sendIfInputPauses();
                }
            } catch (TableException e) {
                throw new CommandException(
                        e.getMessage() + ". The " + Terminal.count(sender.finish(), "row")
                                + " above it have been learnt",
                        e);
            }
            return sender.finish();
        }
    }

    private Sample toSample(FileRow.Usable row, List<String> order) {
        Row features = row.toMessage(order);
        return Sample.newBuilder()
                .setModel(model)
                .setKey(key.isEmpty() ? row.key() : key)
                .putAllFeatures(features.getFeaturesMap())
                .addAllVector(features.getVectorList())
                .setLabel(row.label())
                .build();
    }
}
