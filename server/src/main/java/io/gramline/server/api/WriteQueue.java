package io.gramline.server.api;

import io.gramline.server.limits.Lease;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.utils.ThreadUtils;

/**
 * Hands samples to the producer in the order that they came, on a thread that may block. It holds at most half
 * of the memory for calls, so predictions go on while Kafka is slow.
 */
final class WriteQueue {

    private static final int OVERHEAD_BYTES = 512;

    private final AtomicLong waiting = new AtomicLong();
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(ThreadUtils.createThreadFactory("gramline-writes", true));

    <T> CompletableFuture<T> submit(Lease lease, Callable<CompletableFuture<T>> write) {
        long weight = lease.bytes() + OVERHEAD_BYTES;
        long ahead = waiting.getAndAdd(weight);
        if (ahead > 0 && ahead + weight > lease.capacity() / 2) {
            waiting.addAndGet(-weight);
            return CompletableFuture.failedFuture(Statuses.of(new RejectedExecutionException()));
        }
        return Statuses.callOn(lease.on(thread), () -> new Handed<>(write.call()))
                .whenComplete((handed, failure) -> waiting.addAndGet(-weight))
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
