package io.gramline.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.gramline.server.access.Access;
import io.gramline.server.access.Tokens;
import io.gramline.server.cli.serve.Running;
import io.gramline.server.limits.CallLimits;
import io.gramline.server.limits.CallMemory;
import io.gramline.server.limits.Lease;
import io.gramline.server.limits.Weights;
import io.gramline.v1.CreateModelRequest;
import io.gramline.v1.ExplainRequest;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.ModelServiceGrpc;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictionServiceGrpc;
import io.gramline.v1.Row;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server whose limits are small enough to reach. After each test, all its memory must be free again. */
class CallLimitsTest {
    private static final CallLimits LIMITS =
            new CallLimits(new CallMemory(32 << 20), Duration.ofSeconds(6), Duration.ofSeconds(7), 100);
    private static final MethodDescriptor<?, ?> PREDICT = PredictionServiceGrpc.getPredictMethod();
    private static final MethodDescriptor<?, ?> STREAM = PredictionServiceGrpc.getStreamPredictMethod();
    private static final HttpClient WEB = HttpClient.newHttpClient();

    private static Running server;
    private final ManagedChannel channel = RawCalls.channel(server.grpcAddress());

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        LiveServer.call("feed --model limited " + LiveServer.LINEAR, Call.plane(folder))
                .succeeds();
        server = LiveServer.another(new Access(Tokens.NONE, null, Set.of("models.test"), false), LIMITS);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void noMemoryIsLost() {
        channel.shutdownNow();
        awaitUsed(used -> used == 0);
    }

    private static void awaitUsed(Predicate<Long> reached) {
        await().atMost(Duration.ofSeconds(60)).until(LIMITS.memory()::used, reached);
    }

    private static byte[] rows(int count) {
        Row row = Row.newBuilder().addVector(1).addVector(2).build();
        return PredictRequest.newBuilder()
                .setModel("limited")
                .addAllRows(Collections.nCopies(count, row))
                .build()
                .toByteArray();
    }

    private static HttpResponse<String> post(int rows) throws Exception {
        String json = "{\"model\":\"limited\",\"rows\":["
                + String.join(",", Collections.nCopies(rows, "{\"vector\":[1,2]}")) + "]}";
        return WEB.send(
                HttpRequest.newBuilder(URI.create(server.httpUrl() + "/v1/predict"))
                        .POST(HttpRequest.BodyPublishers.ofString(json))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static Socket connect(String address, String text) throws IOException {
        Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), Integer.parseInt(address.substring(address.lastIndexOf(':') + 1)));
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    private static String readToEnd(Socket socket) throws IOException {
        try (socket) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static void assertRefused(Status status, Status.Code code, String words) {
        assertThat(status.getCode()).as(status.toString()).isEqualTo(code);
        assertThat(status.getDescription()).contains(words);
    }

    @Test
    void whatIsTooLargeIsRefusedByName() throws Exception {
        assertRefused(
                RawCalls.call(channel, PREDICT, new byte[CallLimits.MESSAGE_BYTES + 1]),
                Status.Code.RESOURCE_EXHAUSTED,
                "maximum size");
        assertRefused(
                RawCalls.call(channel, PREDICT, rows(CallLimits.ROWS + 1)),
                Status.Code.INVALID_ARGUMENT,
                "100000 rows");
        byte[] emptyRows = PredictRequest.newBuilder()
                .addAllRows(Collections.nCopies(1_000_000, Row.getDefaultInstance()))
                .build()
                .toByteArray();
        assertRefused(RawCalls.call(channel, PREDICT, emptyRows), Status.Code.RESOURCE_EXHAUSTED, "fewer rows");
        byte[] longReply = ExplainRequest.parseFrom(rows(5_000)).toBuilder()
                .setTop(64)
                .build()
                .toByteArray();
        assertRefused(
                RawCalls.call(channel, PredictionServiceGrpc.getExplainMethod(), longReply),
                Status.Code.RESOURCE_EXHAUSTED,
                "fewer rows");
        assertThat(post(60_000).body()).contains("RESOURCE_EXHAUSTED", "fewer rows");
    }

    @Test
    void overloadRefusesLargeCallsAndServesSmallOnes() throws Exception {
        Lease others = LIMITS.memory().lease();
        others.take(28 << 20);
        try {
            assertRefused(RawCalls.call(channel, PREDICT, rows(50_000)), Status.Code.RESOURCE_EXHAUSTED, "overloaded");
            assertThat(post(10_000).statusCode()).isEqualTo(429);
            assertThat(RawCalls.call(channel, PREDICT, rows(1)).isOk()).isTrue();
            assertThat(post(1).statusCode()).isEqualTo(200);
        } finally {
            others.release();
        }
        assertThat(post(10_000).statusCode()).isEqualTo(200);
    }

    @Test
    void whatCannotBeReadAsHttpIsAnsweredInJson() throws Exception {
        String padding = "x".repeat(9000);
        assertThat(readToEnd(connect(server.httpUrl(), "GET /" + padding + " HTTP/1.1\r\n\r\n")))
                .contains(" 414 ", "application/json", "{\"error\":\"the request line is over 4 KiB\"");
        assertThat(readToEnd(connect(server.httpUrl(), "GET / HTTP/1.1\r\nA: " + padding + "\r\n\r\n")))
                .contains(" 431 ", "{\"error\":\"the headers are over 8 KiB\"");
        assertThat(readToEnd(connect(server.httpUrl(), "hello\r\n\r\n"))).contains(" 400 ", "{\"error\":");
    }

    /** Leaves no room for any call that holds more than 128 KiB. */
    private static Lease crowd() {
        Lease others = LIMITS.memory().lease();
        others.take(others.capacity() / 8 * 7);
        return others;
    }

    @Test
    void aLongDescriptionOfAModelNeedsMemory() {
        ModelServiceGrpc.ModelServiceBlockingStub models = ModelServiceGrpc.newBlockingStub(channel);
        ModelSettings.Builder wordy = ModelSettings.newBuilder();
        IntStream.range(0, 600).forEach(i -> wordy.addFeatures("f".repeat(200) + i));
        var unused = models.createModel(CreateModelRequest.newBuilder()
                .setModel("wordy")
                .setSettings(wordy)
                .build());
        awaitUsed(used -> used == 0);
        GetModelRequest get = GetModelRequest.newBuilder().setModel("wordy").build();

        Lease others = crowd();
        try {
            assertThatThrownBy(() -> models.getModel(get)).hasMessageContainingAll("RESOURCE_EXHAUSTED", "overloaded");
            assertThatThrownBy(() -> models.listModels(
                            ListModelsRequest.newBuilder().setPageSize(1000).build()))
                    .hasMessageContaining("overloaded");
        } finally {
            others.release();
        }
        assertThat(models.getModel(get).getSettings()).isEqualTo(wordy.build());
        LiveServer.call("models delete wordy").succeeds();
    }

    @Test
    void feedLearnsNoRowTwiceWhenItsCallsAreRefusedAndRetried(@TempDir Path folder) throws Exception {
        Path file = Call.file(folder, "a,b,y", 6000, i -> i % 7 + "," + i % 11 + "," + i % 5);
        Lease others = crowd();
        CompletableFuture<Call> fed = CompletableFuture.supplyAsync(
                () -> Call.of("feed --model retried " + LiveServer.LINEAR, file, "--server", server.grpcAddress()));
        try {
            // The model is created by a small call, and its samples are then refused.
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> LiveServer.call("models show retried").status() == 0);
            Thread.sleep(1000);
            assertThat(LiveServer.call("models show retried --json")
                            .json()
                            .get("samplesLearned")
                            .asLong())
                    .isZero();
        } finally {
            others.release();
        }

        fed.join().succeeds();
        assertThat(LiveServer.call("models show retried --json")
                        .json()
                        .get("samplesLearned")
                        .asLong())
                .isEqualTo(6000);
    }

    @Test
    void aStreamMayCarryMoreThanTheMemoryInAll() {
        RawCalls.Open stream = RawCalls.open(channel, STREAM);
        stream.call().request(Integer.MAX_VALUE);
        for (int i = 0; i < 100; i++) {
            stream.send(rows(2_000));
        }
        assertThat(stream.finish().getCode()).isEqualTo(Status.Code.OK);
    }

    @Test
    void slowAndIdleCallersAreDropped() throws Exception {
        RawCalls.Open unsent = RawCalls.open(channel, PREDICT);
        RawCalls.Open idle = RawCalls.open(channel, STREAM);
        Socket silentGrpc = connect(server.grpcAddress(), "");
        Socket halfAHead = connect(server.httpUrl(), "GET /healthz HT");
        Socket halfABody =
                connect(server.httpUrl(), "POST /v1/predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{");
        assertRefused(unsent.end().join(), Status.Code.DEADLINE_EXCEEDED, "did not arrive");
        assertRefused(idle.end().join(), Status.Code.DEADLINE_EXCEEDED, "idle");
        readToEnd(silentGrpc);
        assertThat(readToEnd(halfAHead)).isEmpty();
        assertThat(readToEnd(halfABody)).startsWith("HTTP/1.1 408");
    }

    @Test
    void aReplyThatIsNotReadDoesNotKeepItsMemory() throws Exception {
        byte[] longReply = ExplainRequest.parseFrom(rows(350)).toBuilder()
                .setTop(64)
                .build()
                .toByteArray();
        ManagedChannel narrow = io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder.forTarget(server.grpcAddress())
                .usePlaintext()
                .flowControlWindow(1 << 16)
                .build();
        try {
            RawCalls.open(narrow, PredictionServiceGrpc.getExplainMethod())
                    .send(longReply)
                    .call()
                    .halfClose();
            awaitUsed(used -> used > 1 << 20);
            awaitUsed(used -> used == 0);
        } finally {
            narrow.shutdownNow();
        }
    }

    @Test
    void connectionsOverTheLimitGetNoAnswer() throws Exception {
        CallLimits two = new CallLimits(LIMITS.memory(), Duration.ofMinutes(5), Duration.ofMinutes(5), 2);
        try (Running small = LiveServer.another(Access.LOCAL, two)) {
            // A gRPC server speaks first.
            for (var port : Map.of(
                            small.httpUrl(),
                            "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n",
                            small.grpcAddress(),
                            "")
                    .entrySet()) {
                try (Socket first = connect(port.getKey(), port.getValue());
                        Socket second = connect(port.getKey(), port.getValue())) {
                    assertThat(first.getInputStream().read()).isNotNegative();
                    assertThat(second.getInputStream().read()).isNotNegative();
                    assertThat(readToEnd(connect(port.getKey(), ""))).isEmpty();
                }
            }
        }
    }

    @Test
    void aProxyMayKeepANameThatIsAllowed() throws Exception {
        String request = "GET /v1/models HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n";
        assertThat(readToEnd(connect(server.httpUrl(), request.formatted("Models.test"))))
                .startsWith("HTTP/1.1 200");
        assertThat(readToEnd(connect(server.httpUrl(), request.formatted("other.test"))))
                .startsWith("HTTP/1.1 403")
                .contains("--allow-host");
    }

    @Test
    void stoppingLetsCallsUnderWayEnd() throws Exception {
        CallLimits limits = CallLimits.standard();
        Running stopping = LiveServer.another(Access.LOCAL, limits);
        ManagedChannel caller = RawCalls.channel(stopping.grpcAddress());
        String json = "{\"model\":\"limited\",\"rows\":[{\"vector\":[1,2]}]}";
        RawCalls.Open grpc = RawCalls.open(caller, PREDICT);
        Socket http = connect(
                stopping.httpUrl(),
                "POST /v1/predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + json.length() + "\r\n\r\n");
        await().until(() -> limits.memory().used() == 2 * Weights.CALL);
        CompletableFuture<Void> stopped = CompletableFuture.runAsync(stopping::close);
        await().until(() -> !RawCalls.call(caller, PREDICT, rows(1)).isOk());
        http.getOutputStream().write(json.getBytes(UTF_8));
        assertThat(readToEnd(http)).startsWith("HTTP/1.1 200");
        assertThat(grpc.send(rows(1)).finish().getCode()).isEqualTo(Status.Code.OK);
        stopped.join();
        caller.shutdownNow();
    }
}
