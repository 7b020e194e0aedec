package io.gramline.server.api;

import io.gramline.core.codec.SampleCodec;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.server.limits.CallLimits;
import io.gramline.streams.routing.Names;
import io.gramline.streams.routing.SampleKind;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.topic.Receipt;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.AwaitLearnedResponse;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.LearnResponse;
import io.gramline.v1.ListDeadLettersRequest;
import io.gramline.v1.ListDeadLettersResponse;
import io.gramline.v1.Refusal;
import io.gramline.v1.ReplayDeadLettersRequest;
import io.gramline.v1.ReplayDeadLettersResponse;
import io.gramline.v1.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Sends samples to Kafka, and tells what became of them. No call blocks its caller. */
public final class LearningApi {
    /** What the producer holds for a sample until Kafka has it, or the reply for one that is refused. */
    private static final int SAMPLE_BYTES = 256;

    private final Backend backend;
    private final boolean autoCreate;

    public LearningApi(Backend backend, boolean autoCreate) {
        this.backend = backend;
        this.autoCreate = autoCreate;
    }

    /** Calls are written in the order that they are made. */
    public CompletableFuture<LearnResponse> learn(LearnRequest request, Caller caller) {
        return backend.writes.submit(caller.lease(), () -> {
            CallLimits.checkRows(request.getSamplesCount());
            caller.lease().take((long) SAMPLE_BYTES * request.getSamplesCount());
            Catalog catalog = backend.catalog();
            LearnResponse.Builder response = LearnResponse.newBuilder();
            List<Sample> accepted = new ArrayList<>(request.getSamplesCount());
            for (int i = 0; i < request.getSamplesCount(); i++) {
                try {
                    check(request.getSamples(i), catalog);
                    accepted.add(request.getSamples(i));
                } catch (InvalidInputException e) {
                    response.addRefused(Refusal.newBuilder().setIndex(i).setReason(SampleRecords.reason(e)));
                }
            }
            response.setAccepted(accepted.size());
            return backend.samples
                    .write(accepted)
                    .thenApply(receipt -> response.setReceipt(receipt.encode()).build());
        });
    }

    /** For the responses of one stream, in order: makes each receipt cover the earlier ones too. */
    public UnaryOperator<LearnResponse> accumulatingReceipts() {
        Receipt all = new Receipt();
        return response -> {
            all.addAll(Receipt.decode(response.getReceipt(), backend.layout));
            return response.toBuilder().setReceipt(all.encode()).build();
        };
    }

    /** Refuses what the learner surely would. It has the last word, and dead-letters the rest. */
    private void check(Sample sample, Catalog catalog) {
        Names.check(sample.getModel(), sample.getKey());
        SampleRecords.checkSize(sample.getSerializedSize());
        SampleKind kind = SampleKind.of(sample);
        if (!autoCreate && catalog.find(sample.getModel()) == null) {
            throw SampleKind.noAutoCreate(sample.getModel());
        }
        Catalog.Answer answer = catalog.find(sample.getModel(), sample.getKey());
        if (kind == SampleKind.LABELLED && answer != null && !answer.fallback()) {
            answer.served().model().check(SampleCodec.toSample(sample));
        } else {
            kind.check(sample);
        }
    }

    /** Waits for as long as it takes. Cancel the future to stop waiting. */
    public CompletableFuture<AwaitLearnedResponse> awaitLearned(AwaitLearnedRequest request) {
        Receipt all = new Receipt();
        try {
            List<String> receipts = Stream.concat(Stream.of(request.getReceipt()), request.getReceiptsList().stream())
                    .filter(receipt -> !receipt.isEmpty())
                    .toList();
            if (receipts.isEmpty()) {
                throw new InvalidInputException("there is no receipt; give the one that Learn returned");
            }
            receipts.forEach(receipt -> all.addAll(Receipt.decode(receipt, backend.layout)));
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(Statuses.of(e));
        }
        CompletableFuture<Void> served = backend.snapshots.waits().untilServed(all.marks());
        CompletableFuture<AwaitLearnedResponse> response =
                served.thenApply(done -> AwaitLearnedResponse.getDefaultInstance());
        var unused = response.whenComplete((result, failure) -> served.cancel(false));
        return response;
    }

    public CompletableFuture<ListDeadLettersResponse> listDeadLetters(ListDeadLettersRequest request) {
        return Statuses.callOn(backend.blocking, () -> {
            int size = Paging.size(request.getPageSize());
            return request.getNewest()
                    ? backend.deadLetters.newest(request.getModel(), request.getKey(), size)
                    : backend.deadLetters.list(
                            request.getModel(), request.getKey(), Paging.offset(request.getPageToken()), size);
        });
    }

    public CompletableFuture<ReplayDeadLettersResponse> replayDeadLetters(ReplayDeadLettersRequest request) {
        return Statuses.callOn(backend.blocking, () -> backend.deadLetters.replay(request.getModel()));
    }
}
