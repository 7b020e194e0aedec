package io.gramline.server.api;

import com.google.common.base.Ascii;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.streams.RefusedException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives every failure its canonical code. */
public final class Statuses {
    private static final Logger LOG = LoggerFactory.getLogger(Statuses.class);

    /** A message may quote a request, and must fit gRPC's 8 KiB of headers at 9 bytes a character. */
    private static final int LONGEST_MESSAGE = 800;

    private Statuses() {}

    public static StatusRuntimeException of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        Status status = failure instanceof StatusRuntimeException known
                ? known.getStatus()
                : status(failure).withCause(failure);
        String message = status.getDescription();
        return status.withDescription(message == null ? null : Ascii.truncate(message, LONGEST_MESSAGE, "..."))
                .asRuntimeException();
    }

    private static Status status(Throwable failure) {
        if (failure instanceof InvalidInputException) {
            return Status.INVALID_ARGUMENT.withDescription(failure.getMessage());
        }
        if (failure instanceof RefusedException refusal) {
            return Status.Code.valueOf(refusal.code().name()).toStatus().withDescription(refusal.getMessage());
        }
        if (failure instanceof KafkaException) {
            return Status.UNAVAILABLE.withDescription("Kafka failed: " + failure.getMessage());
        }
        if (failure instanceof RejectedExecutionException) {
            return Status.RESOURCE_EXHAUSTED.withDescription("the server has too many calls waiting; try again later");
        }
        if (failure instanceof CancellationException) {
            return Status.CANCELLED;
        }
        LOG.error("A call failed", failure);
        return Status.INTERNAL.withDescription("the server failed; its log says why");
    }

    /** Runs work here and now. */
    static <T> T call(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw of(e);
        }
    }

    /** Runs work on an executor that may refuse it. */
    public static <T> CompletableFuture<T> callOn(Executor executor, Callable<T> work) {
        try {
            return CompletableFuture.supplyAsync(() -> call(work), executor);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(of(e));
        }
    }
}
