package io.gramline.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.gramline.server.Samples;
import io.gramline.server.TestClient;
import io.gramline.server.access.Access;
import io.gramline.server.access.Tokens;
import io.gramline.server.api.Caller;
import io.gramline.server.cli.serve.Running;
import io.gramline.server.limits.CallLimits;
import io.gramline.server.metrics.Metrics;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictionServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a predictor with tokens tells Prometheus about models that another process learns. */
class MetricsTest {
    private static final String MONITOR = "monitor-0123456789abcdef";
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static Running predictor;
    private static TestClient learner;

    @BeforeAll
    static void start() throws Exception {
        learner = new TestClient(LiveServer.RUNNING.server());
        learner.create("earlier", Samples.FIXED);
        learner.learn(Samples.stream("earlier", "", 30, 1));
        predictor = LiveServer.another(
                new Access(Tokens.parse("monitor " + MONITOR), null, Set.of(), false), CallLimits.standard());
    }

    @AfterAll
    static void stop() {
        learner.close();
        predictor.close();
    }

    private static HttpResponse<String> send(String method, String url, String token) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Authorization", "Bearer " + token)
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static Map<String, Double> scrape(String url) throws Exception {
        return send("GET", url + "/metrics", MONITOR)
                .body()
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
    }

    private static Map<String, Double> scrape() throws Exception {
        return scrape(predictor.httpUrl());
    }

    private static void awaitValue(String series, double value) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(scrape()).containsEntry(series, value));
    }

    private static String calls(String code, String method, String protocol) {
        return "gramline_calls_total{code=\"" + code + "\",method=\"" + method + "\",protocol=\"" + protocol + "\"}";
    }

    @Test
    void aMonitorTokenReadsMetricsAndCannotPredict() throws Exception {
        String url = predictor.httpUrl();
        assertThat(send("GET", url + "/metrics", "unknown-0123456789abcdef").statusCode())
                .isEqualTo(401);
        assertThat(send("GET", url + "/metrics", MONITOR).headers().firstValue("Content-Type"))
                .hasValue(Metrics.CONTENT_TYPE);
        assertThat(send("POST", url + "/v1/predict", MONITOR).statusCode()).isEqualTo(403);

        awaitValue(calls("UNAUTHENTICATED", "/metrics", "http"), 1);
        awaitValue(calls("PERMISSION_DENIED", "/v1/predict", "http"), 1);
    }

    @Test
    void whatCallersMakeUpBecomesNoLabel() throws Exception {
        send("GET", predictor.httpUrl() + "/v1/models/invented", MONITOR);
        send("GET", predictor.httpUrl() + "/invented", MONITOR);
        send("INVENTED", predictor.httpUrl() + "/v1/models", MONITOR);
        ManagedChannel channel = Grpc.newChannelBuilder(predictor.grpcAddress(), InsecureChannelCredentials.create())
                .build();
        var predict = PredictionServiceGrpc.getPredictMethod();
        for (var method : List.of(
                predict,
                predict.toBuilder().setFullMethodName("invented/Invented").build())) {
            assertThatThrownBy(() -> ClientCalls.blockingUnaryCall(
                            channel, method, CallOptions.DEFAULT, PredictRequest.getDefaultInstance()))
                    .isInstanceOf(StatusRuntimeException.class);
        }
        channel.shutdownNow();

        awaitValue(calls("NOT_FOUND", "/v1/models/:model", "http"), 1);
        awaitValue(calls("NOT_FOUND", "other", "http"), 1);
        awaitValue(calls("UNIMPLEMENTED", "other", "http"), 1);
        awaitValue(calls("UNIMPLEMENTED", "other", "grpc"), 1);
        awaitValue(calls("UNAUTHENTICATED", "Predict", "grpc"), 1);
        awaitValue("gramline_call_duration_seconds_count{method=\"Predict\",protocol=\"grpc\"}", 1);
        assertThat(scrape().keySet())
                .noneMatch(series -> series.toLowerCase(Locale.ROOT).contains("invented"));
    }

    @Test
    void aModelsSeriesAddUpItsKeysNeverFallAndGoWithIt() throws Exception {
        String model = "q\"} 1 \\ ünï {x=\"";
        String labels = "{model=\"q\\\"} 1 \\\\ ünï {x=\\\"\"}";
        learner.create(model, Samples.FIXED.toBuilder().setFallback(true).build());
        learner.learn(Samples.stream(model, "secret-a", 40, 2));
        learner.learn(Samples.stream(model, "secret-b", 25, 3));
        awaitValue("gramline_samples_learned_total" + labels, 65);
        awaitValue("gramline_model_keys" + labels, 3);
        assertThat(scrape().keySet()).noneMatch(series -> series.contains("secret"));

        assertThat(LiveServer.call("models delete --key secret-a", model).status())
                .isZero();
        awaitValue("gramline_model_keys" + labels, 2);
        learner.learn(Samples.stream(model, "secret-b", 10, 4));
        awaitValue("gramline_samples_learned_total" + labels, 75);

        assertThat(LiveServer.call("models delete", model).status()).isZero();
        await().until(() -> scrape().keySet().stream().noneMatch(series -> series.endsWith(labels)));
    }

    @Test
    void countsStartWithTheProcessAndLevelsMatchTheModel() throws Exception {
        ModelInfo info = LiveServer.RUNNING
                .server()
                .models()
                .getModel(GetModelRequest.newBuilder().setModel("earlier").build())
                .get();
        assertThat(scrape())
                .containsEntry("gramline_samples_learned_total{model=\"earlier\"}", 0.0)
                .containsEntry("gramline_model_support_points{model=\"earlier\"}", (double) info.getSupportPoints())
                .containsEntry(
                        "gramline_model_error{model=\"earlier\"}",
                        info.getRecent().getModel().getRmse())
                .containsEntry(
                        "gramline_model_baseline_error{model=\"earlier\"}",
                        info.getRecent().getBaseline().getRmse())
                .containsEntry(
                        "gramline_model_coverage_ratio{model=\"earlier\"}",
                        info.getRecent().getModel().getCoverage())
                .doesNotContainKey("gramline_learner_running");

        var request = PredictRequest.newBuilder().setModel("earlier");
        request.addRowsBuilder().addVector(0).addVector(1);
        LiveServer.RUNNING.server().predictions().predict(request.build(), Caller.trusted());
        assertThat(scrape()).containsEntry("gramline_rows_predicted_total{model=\"earlier\"}", 0.0);
        assertThat(scrape(LiveServer.httpUrl()))
                .containsEntry("gramline_rows_predicted_total{model=\"earlier\"}", 1.0)
                .containsEntry("gramline_learner_running", 1.0);
    }

    @Test
    void aRecordThatNamesNoModelCountsAsADeadLetter() throws Exception {
        double before = scrape().get("gramline_dead_letters_total");
        try (var producer = new KafkaClients(predictor.server().bootstrapServers(), Map.of()).producer()) {
            producer.send(new ProducerRecord<>("gramline-samples-json", "{broken".getBytes(UTF_8)))
                    .get();
        }
        await().atMost(Duration.ofSeconds(60)).until(() -> scrape().get("gramline_dead_letters_total") > before);
    }
}
