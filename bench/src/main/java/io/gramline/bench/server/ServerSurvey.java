package io.gramline.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.SettableFuture;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.gramline.bench.table.Table;
import io.gramline.bench.workload.Workload;
import io.gramline.bench.workload.Workload.Form;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.PredictionServiceGrpc;
import io.gramline.v1.Sample;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The server through each of its interfaces. Learning is timed at budget 64, where the interface costs most. */
public final class ServerSurvey {
    private static final Workload SMALL = Workload.STANDARD.withBudget(64);
    private static final JsonFormat.Printer JSON = JsonFormat.printer().omittingInsignificantWhitespace();
    private static final int RECORDS = 500_000, ROWS = 1000, IN_FLIGHT = 64;
    private static final Duration LENGTH = Duration.ofSeconds(5);

    private final Server server;

    private ServerSurvey(Server server) {
        this.server = server;
    }

    public static void print(Path scratch) throws IOException, InterruptedException {
        Table.header("what", "figure");
        Path data = scratch.resolve("survey");
        long start = System.nanoTime();
        try (Server server = new Server(data)) {
            since("first start, until ready", start);
            ServerSurvey survey = new ServerSurvey(server);
            survey.kafka();
            survey.learnCalls();
            survey.predictCalls();
        }
        start = System.nanoTime();
        try (Server server = new Server(data)) {
            since("restart with all that, until ready", start);
            Futures.getUnchecked(
                    server.learnAndAwait(SMALL.messages().iterator().next()));
            since("and until a new sample is served", start);
        }
        for (int keys : List.of(100, 10_000)) {
            try (Server server = new Server(scratch.resolve("keys-" + keys))) {
                rate(
                        String.format(Locale.ROOT, "Kafka, %,d keys", keys),
                        Ingestion.protobufRate(server, "keyed", SMALL, keys, RECORDS));
            }
        }
    }

    private void kafka() throws InterruptedException {
        for (Form form : List.of(Form.VECTOR, Form.NAMED)) {
            String name = form.name().toLowerCase(Locale.ROOT);
            rate("Kafka, protobuf, " + name, Ingestion.protobufRate(server, name, SMALL.with(form), 1, RECORDS));
            List<byte[]> json = Ingestion.samples(name, SMALL.with(form), 1).stream()
                    .map(sample -> json(sample).getBytes(UTF_8))
                    .toList();
            rate(
                    "Kafka, JSON, " + name,
                    Ingestion.rate(RECORDS, Ingestion.learning(server, name, Server.TOPICS.samplesJson(), json)));
        }
        List<Sample> samples = Ingestion.samples("vector", SMALL, 1);
        rate("Kafka, with ids", Ingestion.rate(RECORDS / 2, count -> {
            long before = server.show("vector").getSamplesLearned();
            sendWithIds(samples, "learnt-" + before, count, Sample::toBuilder);
            server.await("vector", info -> info.getSamplesLearned() == before + count);
        }));
        rate("scoring through Kafka", Ingestion.rate(RECORDS / 2, count -> {
            long before = server.show("vector").getCounts().getScored();
            sendWithIds(
                    samples,
                    "scored-" + before,
                    count,
                    sample -> sample.toBuilder().clearLabel());
            server.await("vector", info -> info.getCounts().getScored() == before + count);
        }));
    }

    private void sendWithIds(List<Sample> samples, String prefix, int count, Function<Sample, Sample.Builder> kind) {
        for (int i = 0; i < count; i++) {
            byte[] record = kind.apply(samples.get(i % samples.size()))
                    .setId(prefix + "-" + i)
                    .build()
                    .toByteArray();
            var unused = server.producer.send(new ProducerRecord<>(Server.TOPICS.samples(), record));
        }
    }

    private void learnCalls() throws InterruptedException {
        LearnRequest request = LearnRequest.newBuilder()
                .addAllSamples(Ingestion.samples("vector", SMALL, 1).subList(0, ROWS))
                .build();
        var learning = LearningServiceGrpc.newBlockingStub(server.channel);
        learnRate("`Learn`, 1,000 samples a call", () -> learning.learn(request));
        learnRate("`POST /v1/learn`, 1,000 samples a call", post("/v1/learn", json(request)));
    }

    private void learnRate(String what, Runnable call) throws InterruptedException {
        rate(what, Ingestion.rate(RECORDS, count -> {
            long before = server.show("vector").getSamplesLearned();
            IntStream.range(0, count / ROWS).forEach(i -> call.run());
            server.await("vector", info -> info.getSamplesLearned() == before + count);
        }));
    }

    private void predictCalls() throws InterruptedException {
        String model = Workload.MODEL;
        server.create(model, Workload.STANDARD);
        List<Sample> samples = Ingestion.samples(model, Workload.STANDARD, 1);
        Ingestion.learning(server, model, Server.TOPICS.samples(), Ingestion.protobuf(samples))
                .run(samples.size() - 1);
        Histogram trickle =
                Load.overlappingLatencies(5, LENGTH.multipliedBy(2), i -> server.learnAndAwait(samples.get(i)));
        Table.row("a lone sample, until served", Table.time(Load.microseconds(trickle, 50)));

        var predictions = PredictionServiceGrpc.newBlockingStub(server.channel);
        for (int rows : List.of(1, ROWS)) {
            String size = rows == 1 ? ", one row" : ", 1,000 rows";
            PredictRequest question = Server.question(samples.get(0), rows);
            PredictRequest withInterval = question.toBuilder().setInterval(0.9).build();
            callTime("`Predict`" + size, () -> predictions.predict(question));
            callTime("`Predict` with an interval" + size, () -> predictions.predict(withInterval));
            callTime("`POST /v1/predict`" + size, post("/v1/predict", json(question)));
            callTime("`POST /v2`" + size, post("/v2/models/" + model + "/infer", tensor(question)));
        }
        PredictRequest question = Server.question(samples.get(0), 1);
        streamRate(question);
        rate("`StreamPredict`, 64 in flight", streamRate(question));
    }

    private double streamRate(PredictRequest question) {
        Queue<SettableFuture<PredictResponse>> waiting = new ArrayDeque<>();
        StreamObserver<PredictRequest> requests = PredictionServiceGrpc.newStub(server.channel)
                .streamPredict(new StreamObserver<>() {
                    @Override
                    public void onNext(PredictResponse response) {
                        oldest().set(response);
                    }

                    @Override
                    public void onError(Throwable failure) {
                        IntStream.range(0, waiting.size()).forEach(i -> oldest().setException(failure));
                    }

                    @Override
                    public void onCompleted() {}

                    private SettableFuture<PredictResponse> oldest() {
                        synchronized (waiting) {
                            return waiting.remove();
                        }
                    }
                });
        double rate = Load.rate(IN_FLIGHT, LENGTH, () -> {
            SettableFuture<PredictResponse> reply = SettableFuture.create();
            synchronized (waiting) {
                waiting.add(reply);
                requests.onNext(question);
            }
            return reply;
        });
        requests.onCompleted();
        return rate;
    }

    private static String tensor(PredictRequest question) {
        return "{\"inputs\": [{\"name\": \"input\", \"datatype\": \"FP64\", \"shape\": "
                + List.of(question.getRowsCount(), question.getRows(0).getVectorCount()) + ", \"data\": "
                + question.getRowsList().stream()
                        .flatMap(row -> row.getVectorList().stream())
                        .toList() + "}]}";
    }

    /** The JDK's older client stays on the caller's thread, and so adds least. */
    private Runnable post(String path, String json) {
        byte[] body = json.getBytes(UTF_8);
        return () -> {
            try {
                URLConnection connection =
                        URI.create(server.node.address("HTTP") + path).toURL().openConnection();
                connection.setDoOutput(true);
                connection.getOutputStream().write(body);
                try (InputStream reply = connection.getInputStream()) {
                    reply.transferTo(OutputStream.nullOutputStream());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static String json(Message message) {
        try {
            return JSON.print(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The median of calls made one after another, once warm. */
    private static void callTime(String what, Runnable call) {
        Histogram times = new Histogram(3);
        for (int round = 0; round < 2; round++) {
            times.reset();
            for (long now = System.nanoTime(), end = now + LENGTH.toNanos(); now < end; now = System.nanoTime()) {
                call.run();
                times.recordValue(System.nanoTime() - now);
            }
        }
        Table.row(what, Table.time(Load.microseconds(times, 50)));
    }

    private static void rate(String what, double perSecond) {
        Table.row(what, Table.rate(perSecond));
    }

    private static void since(String what, long start) {
        Table.row(what, Table.time((System.nanoTime() - start) / 1e3));
    }
}
