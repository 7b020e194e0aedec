package io.gramline.server.grpc;

import com.google.protobuf.ByteString;
import io.gramline.server.api.Statuses;
import io.gramline.v1.ExportModelResponse;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Sends an export file once it is whole, as fast as the caller reads. */
final class ExportDownload {
    private static final int PIECE_BYTES = 256 << 10;

    private final ServerCallStreamObserver<ExportModelResponse> responses;
    private final Spool spool;
    private final CompletableFuture<Path> written;
    private boolean ended;

    private ExportDownload(
            ServerCallStreamObserver<ExportModelResponse> responses, Spool spool, CompletableFuture<Path> written) {
        this.responses = responses;
        this.spool = spool;
        this.written = written;
    }

    static void serve(
            StreamObserver<ExportModelResponse> observer, Spool spool, Function<Path, CompletableFuture<Path>> write) {
        var responses = (ServerCallStreamObserver<ExportModelResponse>) observer;
        ExportDownload download = new ExportDownload(responses, spool, write.apply(spool.path));
        responses.setOnReadyHandler(download::send);
        responses.setOnCancelHandler(download::end);
        var unused = download.written.whenComplete((file, failure) -> download.send());
    }

    private synchronized void send() {
        try {
            while (!ended && written.isDone() && responses.isReady()) {
                written.join();
                ByteBuffer piece = ByteBuffer.allocate(PIECE_BYTES);
                if (spool.channel.read(piece) < 0) {
                    end();
                    responses.onCompleted();
                } else {
                    responses.onNext(ExportModelResponse.newBuilder()
                            .setData(ByteString.copyFrom(piece.flip()))
                            .build());
                }
            }
        } catch (IOException | RuntimeException e) {
            end();
            responses.onError(Statuses.of(e));
        }
    }

    private synchronized void end() {
        ended = true;
        var unused = written.whenComplete((file, failure) -> spool.delete());
    }
}
