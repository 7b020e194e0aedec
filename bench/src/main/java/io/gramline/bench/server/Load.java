package io.gramline.bench.server;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Ways to make calls, and to time them. */
final class Load {
    private Load() {}

    /** Runs an action at a fixed rate. One that is late is followed at once by the next. */
    static void pace(int perSecond, Duration length, IntConsumer action) {
        long start = System.nanoTime();
        for (int i = 0; i < perSecond * length.toMillis() / 1000; i++) {
            long due = start + i * 1_000_000_000L / perSecond;
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            action.accept(i);
        }
    }

    /** In nanoseconds. A slow call also counts for those that it held up. */
    static Histogram latencies(int perSecond, Duration length, Runnable call) {
        Histogram latencies = new Histogram(3);
        pace(perSecond, length, i -> {
            long start = System.nanoTime();
            call.run();
            latencies.recordValueWithExpectedInterval(System.nanoTime() - start, 1_000_000_000L / perSecond);
        });
        return latencies;
    }

    /** The same for calls that overlap, and so hold none up. */
    static Histogram overlappingLatencies(int perSecond, Duration length, IntFunction<ListenableFuture<?>> call) {
        Histogram latencies = new ConcurrentHistogram(3);
        List<ListenableFuture<?>> calls = new ArrayList<>();
        pace(perSecond, length, i -> {
            long start = System.nanoTime();
            calls.add(Futures.transform(
                    call.apply(i),
                    reply -> {
                        latencies.recordValue(System.nanoTime() - start);
                        return start;
                    },
                    Runnable::run));
        });
        calls.forEach(Futures::getUnchecked);
        return latencies;
    }

    static double microseconds(Histogram latencies, double percentile) {
        return latencies.getValueAtPercentile(percentile) / 1e3;
    }

    /** Calls a second, when each reply sets off the next call. */
    static double rate(int inFlight, Duration length, Supplier<ListenableFuture<?>> call) {
        LongAdder replies = new LongAdder();
        long start = System.nanoTime();
        Stream.generate(CompletableFuture<Void>::new)
                .limit(inFlight)
                .map(done -> repeat(call, replies, start + length.toNanos(), done))
                .toList()
                .forEach(CompletableFuture::join);
        return replies.doubleValue() * 1e9 / (System.nanoTime() - start);
    }

    private static CompletableFuture<Void> repeat(
            Supplier<ListenableFuture<?>> call, LongAdder replies, long end, CompletableFuture<Void> done) {
        ListenableFuture<?> reply = call.get();
        reply.addListener(
                () -> {
                    try {
                        Futures.getDone(reply);
                    } catch (ExecutionException e) {
                        done.completeExceptionally(e);
                        return;
                    }
                    replies.increment();
                    if (System.nanoTime() < end) {
                        var unused = repeat(call, replies, end, done);
                    } else {
                        done.complete(null);
                    }
                },
                Runnable::run);
        return done;
    }
}
