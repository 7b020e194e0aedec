package io.gramline.bench.server;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.gramline.bench.core.Jmh;
import io.gramline.bench.table.Targets;
import io.gramline.bench.workload.Workload;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictionServiceGrpc;
import io.gramline.v1.Sample;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.openjdk.jmh.runner.RunnerException;

/** The server against the learner alone, a bare topology and an empty call. */
public final class ServerTargets {
    private static final String MODEL = Workload.MODEL;
    private static final String EMPTY = "an empty call";
    private static final int CALLS_A_SECOND = 2000, IN_FLIGHT = 64, ROUNDS = 10;
    private static final int SAMPLES_A_SECOND = 10_000, TICKS_A_SECOND = 200, PROBES_A_SECOND = 50;
    private static final Duration ROUND = Duration.ofSeconds(1),
            WARM_UP = Duration.ofSeconds(10),
            LONG = Duration.ofSeconds(20);

    private ServerTargets() {}

    public static void printLearning(Path scratch) throws IOException, InterruptedException, RunnerException {
        double alone = Jmh.learning(Workload.STANDARD).perSecond();
        try (Server server = new Server(scratch.resolve("large"))) {
            Targets.share(
                    "Kafka to learnt, exactly once",
                    Ingestion.protobufRate(server, MODEL, Workload.STANDARD, 1, 1_000_000),
                    "the learner alone",
                    alone,
                    60);
        }
        Workload small = Workload.STANDARD.withBudget(64);
        int count = 3_000_000;
        double bare = BareTopology.rate(
                scratch.resolve("bare"), Ingestion.protobuf(Ingestion.samples(MODEL, small, 1)), count);
        try (Server server = new Server(scratch.resolve("small"))) {
            Targets.share(
                    "the same at budget 64",
                    Ingestion.protobufRate(server, MODEL, small, 1, count),
                    "a bare topology",
                    bare,
                    50);
        }
    }

    public static void printServing(Path scratch) throws IOException, InterruptedException {
        try (Server server = new Server(scratch.resolve("serving"))) {
            List<Sample> samples = Ingestion.samples(MODEL, Workload.STANDARD, 1);
            List<byte[]> records = Ingestion.protobuf(samples);
            server.create(MODEL, Workload.STANDARD);
            Ingestion.learning(server, MODEL, Server.TOPICS.samples(), records).run(10 * records.size() - 1);

            PredictRequest question = Server.question(samples.get(0), 1);
            var predictions = PredictionServiceGrpc.newFutureStub(server.channel);
            var health = HealthGrpc.newFutureStub(server.channel);
            Supplier<ListenableFuture<?>> predict = () -> predictions.predict(question);
            Supplier<ListenableFuture<?>> empty = () -> health.check(HealthCheckRequest.getDefaultInstance());
            for (Supplier<ListenableFuture<?>> call : List.of(predict, empty, predict)) {
                Load.rate(IN_FLIGHT, WARM_UP, call);
            }
            Histogram idle = printLatency(predict, empty);
            printRate(predict, empty);

            whileLearning(server, records, LONG, () -> oneCaller(predict, LONG));
            Histogram busy = whileLearning(server, records, LONG, () -> oneCaller(predict, LONG));
            Targets.within(
                    "p99 of `Predict` while 10,000 samples/s are learnt",
                    Load.microseconds(busy, 99),
                    "its p99 when idle",
                    Load.microseconds(idle, 99),
                    3);
            Histogram freshness = whileLearning(
                    server,
                    records,
                    LONG,
                    () -> Load.overlappingLatencies(PROBES_A_SECOND, LONG, i -> server.learnAndAwait(samples.get(i))));
            Targets.under(
                    "p99 from a label sent to its being served, at 10,000 samples/s",
                    Load.microseconds(freshness, 99),
                    250_000);
        }
    }

    /** The two take turns, so that they share the machine's moods. */
    private static Histogram printLatency(Supplier<ListenableFuture<?>> predict, Supplier<ListenableFuture<?>> empty) {
        Histogram own = new Histogram(3), least = new Histogram(3);
        oneCaller(predict, WARM_UP);
        for (int round = 0; round < ROUNDS; round++) {
            own.add(oneCaller(predict, ROUND));
            least.add(oneCaller(empty, ROUND));
        }
        for (int percentile : List.of(50, 99)) {
            Targets.within(
                    "`Predict`, one caller, p" + percentile,
                    Load.microseconds(own, percentile),
                    EMPTY,
                    Load.microseconds(least, percentile),
                    1.5);
        }
        return own;
    }

    private static void printRate(Supplier<ListenableFuture<?>> predict, Supplier<ListenableFuture<?>> empty) {
        double own = 0, most = 0;
        for (int round = 0; round < ROUNDS; round++) {
            own += Load.rate(IN_FLIGHT, ROUND, predict) / ROUNDS;
            most += Load.rate(IN_FLIGHT, ROUND, empty) / ROUNDS;
        }
        Targets.share("`Predict`, 64 in flight", own, EMPTY, most, 70);
    }

    private static Histogram oneCaller(Supplier<ListenableFuture<?>> call, Duration length) {
        return Load.latencies(CALLS_A_SECOND, length, () -> Futures.getUnchecked(call.get()));
    }

    private static Histogram whileLearning(
            Server server, List<byte[]> records, Duration length, Supplier<Histogram> measure) {
        int perTick = SAMPLES_A_SECOND / TICKS_A_SECOND;
        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> Load.pace(
                TICKS_A_SECOND,
                length,
                tick -> Ingestion.send(
                        server.producer, Server.TOPICS.samples(), records, (long) tick * perTick, perTick)));
        Histogram measured = measure.get();
        sending.join();
        return measured;
    }
}
