package io.gramline.server.api;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.ThreadUtils;

/** Hands samples to the producer in the order that they came, on a thread that may block. Bounded by bytes. */
final class WriteQueue {
    private static final int CAPACITY_BYTES = 32 << 20;
    /** What a waiting request costs besides its message. */
    private static final int OVERHEAD_BYTES = 512;

    private final Semaphore room = new Semaphore(CAPACITY_BYTES);
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(ThreadUtils.createThreadFactory("gramline-writes", true));

    <T> CompletableFuture<T> submit(int bytes, Callable<CompletableFuture<T>> write) {
        int weight = Math.min(CAPACITY_BYTES, bytes + OVERHEAD_BYTES);
        if (!room.tryAcquire(weight)) {
            return CompletableFuture.failedFuture(Statuses.of(new RejectedExecutionException()));
        }
        return Statuses.callOn(thread, () -> new Handed<>(write.call()))
                .whenComplete((handed, failure) -> room.release(weight))
                .thenCompose(Handed::acknowledged)
                .exceptionally(failure -> {
                    throw Statuses.of(failure);
                });
    }

    /** Samples that the producer has taken, and that Kafka has yet to acknowledge. */
    private record Handed<T>(CompletableFuture<T> acknowledged) {}

    /** Lets what is queued reach the producer. */
    void close(Duration timeout) {
        ThreadUtils.shutdownExecutorServiceQuietly(thread, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
