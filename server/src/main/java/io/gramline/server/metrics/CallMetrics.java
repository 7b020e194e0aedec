package io.gramline.server.metrics;

import io.grpc.Status;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Counts and times the calls of one gRPC method or HTTP route. Recording takes no lock and allocates nothing. */
public final class CallMetrics {
    private static final Duration[] BUCKETS = LongStream.of(
                    50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 100_000, 250_000, 1_000_000, 10_000_000)
            .mapToObj(micros -> Duration.ofNanos(1000 * micros))
            .toArray(Duration[]::new);

    /** Prometheus cannot see the rise of a series that starts at 1, so those that alerts watch start at 0. */
    private static final Set<Status.Code> WATCHED =
            Set.of(Status.Code.RESOURCE_EXHAUSTED, Status.Code.INTERNAL, Status.Code.UNAVAILABLE);

    private final MeterRegistry registry;
    private final Tags tags;
    private final @Nullable Timer durations;
    private final AtomicReferenceArray<@Nullable Counter> byCode =
            new AtomicReferenceArray<>(Status.Code.values().length);

    CallMetrics(MeterRegistry registry, String protocol, String method, boolean timed) {
        this.registry = registry;
        tags = Tags.of("protocol", protocol, "method", method);
        durations = timed
                ? Timer.builder("gramline.call.duration")
                        .description("Time from a call's headers to its reply. Streams are left out.")
                        .tags(tags)
                        .serviceLevelObjectives(BUCKETS)
                        .register(registry)
                : null;
        WATCHED.forEach(this::counter);
    }

    public void record(Status.Code code, long nanos) {
        counter(code).increment();
        if (durations != null) {
            durations.record(nanos, TimeUnit.NANOSECONDS);
        }
    }

    private Counter counter(Status.Code code) {
        Counter counter = byCode.get(code.value());
        if (counter == null) {
            counter = Counter.builder("gramline.calls")
                    .description("Calls that have ended, by gRPC's code.")
                    .tags(tags.and("code", code.name()))
                    .register(registry);
            byCode.set(code.value(), counter);
        }
        return counter;
    }
}
