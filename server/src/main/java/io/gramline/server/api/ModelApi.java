package io.gramline.server.api;

import io.gramline.core.sample.InvalidInputException;
import io.gramline.streams.RefusedException;
import io.gramline.streams.client.CommandSender;
import io.gramline.streams.routing.Names;
import io.gramline.streams.snapshot.ServedModel;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.ModelState;
import io.gramline.v1.CreateModelRequest;
import io.gramline.v1.DeleteModelRequest;
import io.gramline.v1.DeleteModelResponse;
import io.gramline.v1.ExportModelRequest;
import io.gramline.v1.GetHistoryRequest;
import io.gramline.v1.GetHistoryResponse;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.ListKeysRequest;
import io.gramline.v1.ListKeysResponse;
import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.ListModelsResponse;
import io.gramline.v1.ListVersionsRequest;
import io.gramline.v1.ListVersionsResponse;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.PinVersionRequest;
import io.gramline.v1.RollBackRequest;
import io.gramline.v1.UnpinVersionRequest;
import io.gramline.v1.UpdateModelRequest;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Describes and changes models. A change completes once this process serves it. No call blocks its caller. */
public final class ModelApi {
    private final Backend backend;

    public ModelApi(Backend backend) {
        this.backend = backend;
    }

    public CompletableFuture<ModelInfo> createModel(CreateModelRequest request) {
        return call(() -> {
            backend.commands.run(CommandSender.creation(
                    request.getModel(), request.getSettings(), backend.catalog(), backend.capacity));
            return describe(request.getModel(), "");
        });
    }

    public CompletableFuture<ModelInfo> getModel(GetModelRequest request) {
        return call(() -> describe(request.getModel(), request.getKey()));
    }

    public CompletableFuture<ListModelsResponse> listModels(ListModelsRequest request) {
        return call(() -> {
            int size = Paging.size(request.getPageSize());
            List<ServedModel> models = backend.catalog().list(Paging.name(request.getPageToken()), size + 1);
            ListModelsResponse.Builder response = ListModelsResponse.newBuilder();
            backend.lag().ifPresent(response::setLagSamples);
            long bytes = 0;
            for (int i = 0; i < Math.min(size, models.size()) && bytes < Paging.BYTES; i++) {
                response.addModels(models.get(i).describe(""));
                bytes += response.getModels(i).getSerializedSize();
            }
            return response.setNextPageToken(Paging.next(models, response.getModelsCount(), ServedModel::name))
                    .build();
        });
    }

    public CompletableFuture<ListKeysResponse> listKeys(ListKeysRequest request) {
        return call(() -> {
            int size = Paging.size(request.getPageSize());
            List<ModelInfo> keys = model(request.getModel(), "")
                    .describeKeys(Paging.name(request.getPageToken()), request.getContains(), size + 1);
            return ListKeysResponse.newBuilder()
                    .addAllKeys(keys.subList(0, Math.min(size, keys.size())))
                    .setNextPageToken(Paging.next(keys, size, ModelInfo::getKey))
                    .build();
        });
    }

    public CompletableFuture<DeleteModelResponse> deleteModel(DeleteModelRequest request) {
        return call(() -> {
            backend.commands.run(wholeOrKey(request.getModel(), request.getKey())
                    .setDelete(true)
                    .build());
            return DeleteModelResponse.getDefaultInstance();
        });
    }

    public CompletableFuture<ModelInfo> updateModel(UpdateModelRequest request) {
        return call(() -> {
            boolean applied;
            do {
                applied = tryUpdate(request);
            } while (!applied);
            ModelInfo info = describe(request.getModel(), "");
            if (!info.getSettingsProblem().isEmpty()) {
                throw new RefusedException(
                        RefusedException.Code.FAILED_PRECONDITION,
                        "the settings have changed, but " + info.getSettingsProblem());
            }
            return info;
        });
    }

    /** Returns false if another change came first, so that this one must start from its result. */
    private boolean tryUpdate(UpdateModelRequest request) {
        ServedModel model = model(request.getModel(), "");
        ModelState before = model.definition();
        ModelSettings settings = SettingsUpdate.apply(before.getSettings(), request);
        model.checkChange(settings);
        backend.capacity.checkSettings(model, settings, backend.catalog());
        try {
            backend.commands.run(CommandSender.command(model.name())
                    .setConfigure(settings)
                    .setRevision(before.getRevision())
                    .build());
            return true;
        } catch (RefusedException e) {
            if (e.code() != RefusedException.Code.ABORTED || model.definition().equals(before)) {
                throw e;
            }
            return false;
        }
    }

    public CompletableFuture<ListVersionsResponse> listVersions(ListVersionsRequest request) {
        return call(() -> ListVersionsResponse.newBuilder()
                .addAllVersions(model(request.getModel(), request.getKey()).versions(request.getKey()))
                .build());
    }

    public CompletableFuture<GetHistoryResponse> getHistory(GetHistoryRequest request) {
        return call(() -> model(request.getModel(), request.getKey()).history(request.getKey()));
    }

    public CompletableFuture<ModelInfo> pinVersion(PinVersionRequest request) {
        return onKey(request.getModel(), request.getKey(), command -> command.setPin(version(request.getVersion())));
    }

    public CompletableFuture<ModelInfo> unpinVersion(UnpinVersionRequest request) {
        return onKey(request.getModel(), request.getKey(), command -> command.setUnpin(true));
    }

    public CompletableFuture<ModelInfo> rollBack(RollBackRequest request) {
        return onKey(
                request.getModel(), request.getKey(), command -> command.setRollBack(version(request.getVersion())));
    }

    /** Writes an export to a file, and completes with that file. */
    public CompletableFuture<Path> exportModel(ExportModelRequest request, Path file) {
        return call(() -> {
            Command.Builder command = wholeOrKey(request.getModel(), request.getKey());
            ModelSettings settings = model(request.getModel(), "").settings();
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                backend.exports.export(command.setExport(true).build(), settings, out);
            }
            return file;
        });
    }

    /** An empty name keeps the one that the file has. */
    public CompletableFuture<ModelInfo> importModel(String name, Path file) {
        return call(() -> {
            backend.requireReady();
            return describe(backend.imports.run(name, file), "");
        });
    }

    private CompletableFuture<ModelInfo> onKey(String model, String key, Consumer<Command.Builder> action) {
        return call(() -> {
            Command.Builder command = CommandSender.command(model).setKey(key);
            action.accept(command);
            model(model, key).requireVersions(key);
            backend.commands.run(command.build());
            return describe(model, key);
        });
    }

    /** A command for one key that exists, or for the whole model if the key is empty. */
    private Command.Builder wholeOrKey(String model, String key) {
        model(model, key).requireKey(key);
        Command.Builder command = CommandSender.command(model);
        return key.isEmpty() ? command : command.setKey(key);
    }

    private static long version(long version) {
        if (version < 1) {
            throw new InvalidInputException("version must be 1 or more, not " + version);
        }
        return version;
    }

    private ModelInfo describe(String model, String key) {
        return model(model, key).describe(key);
    }

    private ServedModel model(String model, String key) {
        Names.check(model, key);
        return backend.catalog().require(model);
    }

    private <T> CompletableFuture<T> call(Callable<T> work) {
        return Statuses.callOn(backend.blocking, work);
    }
}
