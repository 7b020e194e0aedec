package io.gramline.server.cli.files;

import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.terminal.Progress;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.LearnResponse;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.Sample;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Sends a file's samples in batches. One batch is in flight while the next is read, so they arrive in order, and
 * reading waits when it is far ahead of learning.
 */
final class Sender {
    static final int BATCH_ROWS = 1_000;

    /** Among thousands of keys, each should find many samples waiting when its turn comes. */
    private static final int MOST_BATCHES_AHEAD = 1_000;

    private final Client client;
    private final Input input;
    private final Progress progress;
    private final Deque<Receipt> unlearnt = new ArrayDeque<>();
    private final LearnRequest.Builder batch = LearnRequest.newBuilder();
    private final List<Long> lines = new ArrayList<>();
    private int batchBytes;
    private long batchBegan;
    private @Nullable Call inFlight;
    private long accepted;

    private record Call(Future<LearnResponse> response, List<Long> lines, long bytesRead) {}

    private record Receipt(String text, long bytesRead) {}

    Sender(Client client, Input input, Progress progress) {
        this.client = client;
        this.input = input;
        this.progress = progress;
    }

    void add(long line, Sample sample) throws InterruptedException {
        if (lines.isEmpty()) {
            batchBegan = System.nanoTime();
        }
        batch.addSamples(sample);
        lines.add(line);
        batchBytes += sample.getSerializedSize();
        if (lines.size() == BATCH_ROWS || batchBytes >= Client.BATCH_BYTES) {
            sendBatch();
            awaitLearnt(MOST_BATCHES_AHEAD);
        }
    }

    void sendIfInputPauses() throws InterruptedException {
        if (!lines.isEmpty() && input.pauses(batchBegan)) {
            sendBatch();
            awaitAccepted();
            awaitLearnt(MOST_BATCHES_AHEAD);
        }
    }

    /** Returns, once all are being served, how many samples the server accepted. */
    long finish() throws InterruptedException {
        if (!lines.isEmpty()) {
            sendBatch();
        }
        awaitAccepted();
        awaitLearnt(0);
        return accepted;
    }

    private void sendBatch() throws InterruptedException {
        awaitAccepted();
        inFlight = new Call(
                LearningServiceGrpc.newFutureStub(client.channel()).learn(batch.build()),
                List.copyOf(lines),
                input.bytesRead());
        batch.clear();
        lines.clear();
        batchBytes = 0;
    }

    private void awaitAccepted() throws InterruptedException {
        Call call = inFlight;
        if (call == null) {
            return;
        }
        inFlight = null;
        LearnResponse response = Client.await(call.response());
        response.getRefusedList()
                .forEach(refusal -> input.reject(call.lines().get(refusal.getIndex()), refusal.getReason()));
        if (response.getAccepted() > 0) {
            accepted += response.getAccepted();
            unlearnt.add(new Receipt(response.getReceipt(), call.bytesRead()));
        }
    }

    private void awaitLearnt(int mostLeft) {
        while (unlearnt.size() > mostLeft) {
            Receipt receipt = unlearnt.remove();
            client.learning()
                    .awaitLearned(AwaitLearnedRequest.newBuilder()
                            .setReceipt(receipt.text())
                            .build());
            progress.reached(receipt.bytesRead());
        }
    }
}
