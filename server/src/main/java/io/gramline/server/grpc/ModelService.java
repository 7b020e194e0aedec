package io.gramline.server.grpc;

import io.gramline.server.api.ModelApi;
import io.gramline.v1.CreateModelRequest;
import io.gramline.v1.DeleteModelRequest;
import io.gramline.v1.DeleteModelResponse;
import io.gramline.v1.ExportModelRequest;
import io.gramline.v1.ExportModelResponse;
import io.gramline.v1.GetHistoryRequest;
import io.gramline.v1.GetHistoryResponse;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.ImportModelRequest;
import io.gramline.v1.ListKeysRequest;
import io.gramline.v1.ListKeysResponse;
import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.ListModelsResponse;
import io.gramline.v1.ListVersionsRequest;
import io.gramline.v1.ListVersionsResponse;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelServiceGrpc;
import io.gramline.v1.PinVersionRequest;
import io.gramline.v1.RollBackRequest;
import io.gramline.v1.UnpinVersionRequest;
import io.gramline.v1.UpdateModelRequest;
import io.grpc.stub.StreamObserver;
import java.nio.file.Path;

/** The model operations over gRPC. */
final class ModelService extends ModelServiceGrpc.ModelServiceImplBase {
    private final ModelApi api;
    private final Path spoolDirectory;

    ModelService(ModelApi api, Path spoolDirectory) {
        this.api = api;
        this.spoolDirectory = spoolDirectory;
    }

    @Override
    public void createModel(CreateModelRequest request, StreamObserver<ModelInfo> responses) {
        Calls.answer(responses, api.createModel(request));
    }

    @Override
    public void getModel(GetModelRequest request, StreamObserver<ModelInfo> responses) {
        Calls.answer(responses, api.getModel(request));
    }

    @Override
    public void listModels(ListModelsRequest request, StreamObserver<ListModelsResponse> responses) {
        Calls.answer(responses, api.listModels(request));
    }

    @Override
    public void deleteModel(DeleteModelRequest request, StreamObserver<DeleteModelResponse> responses) {
        Calls.answer(responses, api.deleteModel(request));
    }

    @Override
    public void updateModel(UpdateModelRequest request, StreamObserver<ModelInfo> responses) {
        Calls.answer(responses, api.updateModel(request));
    }

    @Override
    public void listKeys(ListKeysRequest request, StreamObserver<ListKeysResponse> responses) {
        Calls.answer(responses, api.listKeys(request));
    }

    @Override
    public void listVersions(ListVersionsRequest request, StreamObserver<ListVersionsResponse> responses) {
        Calls.answer(responses, api.listVersions(request));
    }

    @Override
    public void getHistory(GetHistoryRequest request, StreamObserver<GetHistoryResponse> responses) {
        Calls.answer(responses, api.getHistory(request));
    }

    @Override
    public void pinVersion(PinVersionRequest request, StreamObserver<ModelInfo> responses) {
        Calls.answer(responses, api.pinVersion(request));
    }

    @Override
    public void unpinVersion(UnpinVersionRequest request, StreamObserver<ModelInfo> responses) {
        Calls.answer(responses, api.unpinVersion(request));
    }

    @Override
    public void rollBack(RollBackRequest request, StreamObserver<ModelInfo> responses) {
        Calls.answer(responses, api.rollBack(request));
    }

    @Override
    public void exportModel(ExportModelRequest request, StreamObserver<ExportModelResponse> responses) {
        ExportDownload.serve(responses, new Spool(spoolDirectory), file -> api.exportModel(request, file));
    }

    @Override
    public StreamObserver<ImportModelRequest> importModel(StreamObserver<ModelInfo> responses) {
        return new ImportUpload(api, new Spool(spoolDirectory), responses);
    }
}
