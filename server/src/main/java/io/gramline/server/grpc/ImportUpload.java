package io.gramline.server.grpc;

import io.gramline.core.sample.InvalidInputException;
import io.gramline.server.api.ModelApi;
import io.gramline.server.api.Statuses;
import io.gramline.v1.ImportModelRequest;
import io.gramline.v1.ModelInfo;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.nio.channels.Channels;

/** Receives an export file whole, and then imports it. */
final class ImportUpload implements StreamObserver<ImportModelRequest> {
    private static final long LARGEST = 4L << 30;

    private final ModelApi api;
    private final Spool spool;
    private final StreamObserver<ModelInfo> responses;
    private String model = "";
    private boolean ended;

    ImportUpload(ModelApi api, Spool spool, StreamObserver<ModelInfo> responses) {
        this.api = api;
        this.spool = spool;
        this.responses = responses;
        // An import that has begun is finished, whether or not its caller waits.
        ((ServerCallStreamObserver<ModelInfo>) responses).setOnCancelHandler(() -> {});
    }

    @Override
    public void onNext(ImportModelRequest request) {
        if (ended) {
            return;
        }
        if (model.isEmpty()) {
            model = request.getModel();
        }
        try {
            if (spool.channel.position() + request.getData().size() > LARGEST) {
                throw new InvalidInputException(
                        "an imported file may take " + (LARGEST >> 30) + " GiB; export its keys apart");
            }
            request.getData().writeTo(Channels.newOutputStream(spool.channel));
        } catch (IOException | InvalidInputException e) {
            onError(e);
            responses.onError(Statuses.of(e));
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (!ended) {
            ended = true;
            spool.delete();
        }
    }

    @Override
    public void onCompleted() {
        if (!ended) {
            ended = true;
            Calls.send(responses, api.importModel(model, spool.path).whenComplete((info, failure) -> spool.delete()));
        }
    }
}
