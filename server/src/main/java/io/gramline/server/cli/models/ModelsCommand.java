package io.gramline.server.cli.models;

import com.google.protobuf.Descriptors.FieldDescriptor;
import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.client.ClientCommand;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.http.ApiJson;
import io.gramline.v1.CreateModelRequest;
import io.gramline.v1.DeleteModelRequest;
import io.gramline.v1.ListKeysResponse;
import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.ListModelsResponse;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.UpdateModelRequest;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "models",
        description = "List, show, create, change, roll back, move and delete models.",
        subcommands = {
            ModelsCommand.ListAll.class,
            ModelsCommand.Show.class,
            ModelsCommand.Keys.class,
            ModelsCommand.Create.class,
            ModelsCommand.Update.class,
            ModelsCommand.Delete.class,
            VersionCommands.Versions.class,
            VersionCommands.Pin.class,
            VersionCommands.Unpin.class,
            VersionCommands.RollBack.class,
            TransferCommands.Export.class,
            TransferCommands.Import.class
        },
        footer = {"%nExamples:", "  gramline models list", "  gramline models show demand"})
public final class ModelsCommand {
    private static void printList(
            PrintWriter out, String what, List<ModelInfo> models, Function<ModelInfo, String> name) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(what, "version", "samples", "support points", "recent error", "baseline"));
        for (ModelInfo model : models) {
            rows.add(List.of(
                    name.apply(model),
                    model.getVersion() == 0 ? "-" : ModelReport.version(model),
                    Terminal.count(model.getSamplesLearned()),
                    Terminal.count(model.getSupportPoints()),
                    ModelReport.error(model.getRecent().getModel()),
                    ModelReport.error(model.getRecent().getBaseline())));
        }
        Terminal.table(out, rows);
    }

    /** A command that takes a model's settings. */
    abstract static class WithSettings extends ModelCommand {
        @Mixin
        SettingsOptions settings = new SettingsOptions();

        @Mixin
        ServingOptions serving = new ServingOptions();

        final ModelSettings.Builder addOptionsTo(ModelSettings learning) {
            return serving.addTo(learning).toBuilder()
                    .addAllCategorical(settings.categorical)
                    .addAllTargets(settings.targets);
        }
    }

    @Command(
            name = "list",
            description = "List the models.",
            footer = {"%nExamples:", "  gramline models list --json"})
    static final class ListAll extends ClientCommand {
        @Option(names = "--json", description = "Print the API's JSON.")
        boolean json;

        @Override
        protected void run(Client client) {
            ListModelsResponse.Builder all = ListModelsResponse.newBuilder();
            ListModelsRequest.Builder request = ListModelsRequest.newBuilder().setPageSize(Client.PAGE_SIZE);
            do {
                ListModelsResponse page = client.models().listModels(request.build());
                all.addAllModels(page.getModelsList());
                request.setPageToken(page.getNextPageToken());
            } while (!request.getPageToken().isEmpty());
            if (json) {
                out().println(ApiJson.indented(all));
            } else {
                printList(
                        out(),
                        "model",
                        all.getModelsList(),
                        model -> model.getModel()
                                + (model.getKeys() == 0 ? "" : " (" + Terminal.count(model.getKeys(), "key") + ")"));
            }
        }
    }

    @Command(
            name = "show",
            description = "Show a model's settings in force, features, accuracy and drift.",
            footer = {"%nExamples:", "  gramline models show demand", "  gramline models show by-city --key Oslo --json"
            })
    static final class Show extends ModelCommand.Keyed {
        @Override
        protected void run(Client client) {
            ModelInfo info = client.model(model, key);
            answer(info, () -> ModelReport.print(out(), info));
        }
    }

    @Command(
            name = "keys",
            description = "List a model's keys.",
            footer = {"%nExamples:", "  gramline models keys by-city"})
    static final class Keys extends ModelCommand {
        @Override
        protected void run(Client client) {
            ListKeysResponse.Builder all = ListKeysResponse.newBuilder();
            client.forEachKey(model, all::addKeys);
            answer(all.build(), () -> printList(out(), "key", all.getKeysList(), ModelInfo::getKey));
        }
    }

    @Command(
            name = "create",
            description = "Create a model with settings.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footer = {"%nExamples:", "  gramline models create heat --features temp,wind --budget 256"})
    static final class Create extends WithSettings {
        @Option(
                names = "--features",
                split = ",",
                paramLabel = "NAME",
                description = "The feature order that a vector follows.")
        List<String> features = new ArrayList<>();

        @Override
        protected void run(Client client) {
            ModelSettings.Builder given = addOptionsTo(settings.checked()).addAllFeatures(features);
            CreateModelRequest request = CreateModelRequest.newBuilder()
                    .setModel(model)
                    .setSettings(given)
                    .build();
            answer(client.models().createModel(request), "Created model " + model + ".");
        }
    }

    @Command(
            name = "update",
            description = "Change settings of a live model, which is rebuilt from its recent samples.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footer = {
                "%nExamples:",
                "  gramline models update demand --half-life 5000",
                "  gramline models update demand --reset half-life"
            })
    static final class Update extends WithSettings {
        @Option(
                names = "--reset",
                paramLabel = "SETTING",
                description = "Go back to tuning this setting, or to its default. May be repeated.")
        List<String> reset = new ArrayList<>();

        @Override
        protected void run(Client client) {
            ModelSettings changes = addOptionsTo(settings.changes()).build();
            UpdateModelRequest.Builder request =
                    UpdateModelRequest.newBuilder().setModel(model).setSettings(changes);
            changes.getAllFields()
                    .keySet()
                    .forEach(field -> request.getUpdateMaskBuilder().addPaths(field.getName()));
            for (String name : reset) {
                FieldDescriptor field = ModelSettings.getDescriptor().findFieldByName(name.replace('-', '_'));
                require(field != null, "--reset takes a setting's name, such as sigma or half-life, not " + name);
                request.getUpdateMaskBuilder().addPaths(field.getName());
            }
            require(request.hasUpdateMask(), "name a setting to change, or one to --reset");
            answer(client.models().updateModel(request.build()), "Updated model " + model + ".");
        }
    }

    @Command(
            name = "delete",
            description = "Delete a model, or one key of it.",
            footer = {"%nExamples:", "  gramline models delete by-city --key Oslo", "  gramline models delete heat"})
    static final class Delete extends ModelCommand.Keyed {
        @Override
        protected void run(Client client) {
            // An unset shell variable must not turn the deletion of one key into that of all.
            boolean keyGiven = spec.commandLine().getParseResult().hasMatchedOption("--key");
            require(!keyGiven || !key.isEmpty(), "--key is empty; leave it out to delete the whole model");
            DeleteModelRequest request =
                    DeleteModelRequest.newBuilder().setModel(model).setKey(key).build();
            answer(client.models().deleteModel(request), "Deleted " + subject() + ".");
        }
    }
}
