package io.gramline.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gramline.inference.GRPCInferenceServiceGrpc;
import io.gramline.server.Certificates;
import io.gramline.server.access.Access;
import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.client.ConnectionOptions;
import io.gramline.server.cli.serve.AccessOptions;
import io.gramline.server.cli.serve.Running;
import io.gramline.server.cli.terminal.Credentials;
import io.gramline.server.limits.CallLimits;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.ModelServiceGrpc;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictionServiceGrpc;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** A server with mutual TLS and tokens, called by the command line, gRPC and the JDK's HTTP client. */
class AccessTest {
    private static final List<String> SCOPES = List.of("predict", "learn", "admin");
    private static final String PREDICT =
            "{\"model\": \"guarded\", \"rows\": [{\"id\": \"r\", \"vector\": [1, 2]}], \"remember\": %s}";

    @TempDir
    static Path folder;

    private static Certificates pem;
    private static Running server;
    private static Path rows;

    @BeforeAll
    static void start() throws Exception {
        pem = Certificates.in(folder);
        rows = Call.plane(folder);
        LiveServer.call("feed --model guarded " + LiveServer.LINEAR, rows).succeeds();
        for (String scope : List.of("predict", "learn", "admin", "wrong")) {
            Files.writeString(folder.resolve(scope), token(scope) + "\r\n");
        }
        Path tokens = Files.write(
                folder.resolve("tokens"),
                SCOPES.stream().map(scope -> scope + " " + token(scope)).toList());
        server = LiveServer.another(
                access(
                        "--tokens-file=" + tokens,
                        "--tls-cert=" + pem.certificate("server"),
                        "--tls-key=" + pem.key("server"),
                        "--tls-client-ca=" + pem.certificate("ca")),
                CallLimits.standard());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Access access(String... args) {
        return CommandLine.populateCommand(new AccessOptions(), args).access();
    }

    private static String token(String scope) {
        return scope + "-0123456789abcdef";
    }

    private static List<String> options(String identity, String scope) {
        List<String> options =
                new ArrayList<>(List.of("--server=" + server.grpcAddress(), "--ca-cert=" + pem.certificate("ca")));
        if (identity != null) {
            options.addAll(List.of("--client-cert=" + pem.certificate(identity), "--client-key=" + pem.key(identity)));
        }
        if (scope != null) {
            options.add("--token-file=" + folder.resolve(scope));
        }
        return options;
    }

    private static Client client(String scope) {
        return CommandLine.populateCommand(
                        new ConnectionOptions(), options("client", scope).toArray(String[]::new))
                .connect();
    }

    private static Call command(String words, String scope) {
        return Call.of(
                words,
                Stream.concat(Stream.of(rows), options("client", scope).stream())
                        .toArray());
    }

    private static HttpClient https(String identity) throws Exception {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(
                identity == null
                        ? null
                        : Credentials.identity(pem.certificate(identity), pem.key(identity))
                                .getKeyManagers(),
                Credentials.authorities(pem.certificate("ca")).getTrustManagers(),
                null);
        return HttpClient.newBuilder().sslContext(tls).build();
    }

    /** Posts if there is a body. */
    private static int status(HttpClient client, String path, String body, String scope) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server.httpUrl() + path));
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(body));
        }
        if (scope != null) {
            request.header("Authorization", "Bearer " + token(scope));
        }
        return client.send(request.build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    @Test
    void eachTokenReachesOnlyItsGrpcMethods() {
        String anyone = "Check ServerLive ServerReady";
        String anyToken = anyone
                + " GetModel ListModels ListKeys ListVersions GetHistory ModelReady ModelMetadata ServerMetadata ServerReflectionInfo";
        List<MethodDescriptor<?, ?>> methods = new ArrayList<>(
                List.of(HealthGrpc.getCheckMethod(), ServerReflectionGrpc.getServerReflectionInfoMethod()));
        Stream.of(
                        PredictionServiceGrpc.getServiceDescriptor(),
                        LearningServiceGrpc.getServiceDescriptor(),
                        ModelServiceGrpc.getServiceDescriptor(),
                        GRPCInferenceServiceGrpc.getServiceDescriptor())
                .forEach(service -> methods.addAll(service.getMethods()));
        BiFunction<String, Status.Code, List<String>> reached = (scope, refusal) -> {
            try (Client client = client(scope)) {
                return methods.stream()
                        .filter(method -> RawCalls.call(client.channel(), method, new byte[] {10, 1, '/'})
                                        .getCode()
                                != refusal)
                        .map(MethodDescriptor::getBareMethodName)
                        .toList();
            }
        };
        assertThat(reached.apply(null, Status.Code.UNAUTHENTICATED)).containsExactlyInAnyOrder(anyone.split(" "));
        assertThat(reached.apply("wrong", Status.Code.UNAUTHENTICATED)).containsExactlyInAnyOrder(anyone.split(" "));
        assertThat(reached.apply("predict", Status.Code.PERMISSION_DENIED))
                .containsExactlyInAnyOrder(
                        (anyToken + " Predict StreamPredict Explain Compare Inspect ModelInfer").split(" "));
        assertThat(reached.apply("learn", Status.Code.PERMISSION_DENIED))
                .containsExactlyInAnyOrder((anyToken + " Learn StreamLearn AwaitLearned").split(" "));
        assertThat(reached.apply("admin", Status.Code.PERMISSION_DENIED)).hasSameSizeAs(methods);
    }

    @Test
    void eachTokenReachesOnlyItsRoutes() throws Exception {
        HttpClient client = https("client");
        for (String path : List.of(
                "/v1/predict",
                "/v1/explain",
                "/v1/compare",
                "/v1/inspect",
                "/v2/models/guarded/infer",
                "/v2/models/guarded/versions/1/infer",
                "/v1/learn",
                "/v1/await-learned")) {
            String needed = path.contains("learn") ? "learn" : "predict";
            assertThat(status(client, path, "[", null)).as(path).isEqualTo(401);
            assertThat(status(client, path, "[", "wrong")).as(path).isEqualTo(401);
            for (String scope : SCOPES) {
                assertThat(status(client, path, "[", scope))
                        .as(path + " " + scope)
                        .isEqualTo(scope.equals(needed) || scope.equals("admin") ? 400 : 403);
            }
        }
        for (String path : List.of(
                "/v1/models",
                "/v1/models/guarded",
                "/v1/model?model=guarded",
                "/v1/keys?model=guarded",
                "/v1/versions?model=guarded",
                "/v1/history?model=guarded",
                "/v2",
                "/v2/models/guarded",
                "/v2/models/guarded/ready")) {
            assertThat(status(client, path, null, null)).as(path).isEqualTo(401);
            assertThat(status(client, path, null, "learn")).as(path).isEqualTo(200);
        }
    }

    @Test
    void deadLettersNeedTheAdminScope() throws Exception {
        HttpClient client = https("client");
        for (String scope : SCOPES) {
            assertThat(status(client, "/v1/dead-letters", null, scope)).isEqualTo(scope.equals("admin") ? 200 : 403);
        }
    }

    @Test
    void rememberNeedsTheLearnScope() throws Exception {
        HttpClient web = https("client");
        assertThat(status(web, "/v1/predict", PREDICT.formatted(false), "predict"))
                .isEqualTo(200);
        assertThat(status(web, "/v1/predict", PREDICT.formatted(true), "predict"))
                .isEqualTo(403);
        assertThat(status(web, "/v1/predict", PREDICT.formatted(true), "admin")).isEqualTo(200);
        byte[] remember = PredictRequest.newBuilder()
                .setModel("guarded")
                .setRemember(true)
                .build()
                .toByteArray();
        try (Client client = client("predict")) {
            for (var method :
                    List.of(PredictionServiceGrpc.getPredictMethod(), PredictionServiceGrpc.getStreamPredictMethod())) {
                assertThat(RawCalls.call(client.channel(), method, remember).getCode())
                        .isEqualTo(Status.Code.PERMISSION_DENIED);
            }
        }
    }

    @Test
    void withoutATrustedCertificateOnlyProbesAnswer() throws Exception {
        for (String identity : new String[] {null, "stranger"}) {
            HttpClient client = https(identity);
            for (String probe : List.of("/healthz", "/readyz", "/v2/health/live", "/v2/health/ready")) {
                assertThat(status(client, probe, null, null)).isEqualTo(200);
            }
            assertThat(status(client, "/v1/models", null, "admin")).isEqualTo(401);
            Call.of("models list", options(identity, "admin").toArray()).fails(1, "--client-cert");
        }
    }

    @Test
    void commandsWorkOrNameWhatTheyLack() {
        assertThat(command("predict --model guarded", "predict").rounded("prediction"))
                .startsWith(1L, 2L, 3L);
        command("feed --model guarded", "learn").succeeds();
        command("feed --model guarded", "predict").fails(1, "learn scope");
        command("feed --model unheard", "learn").fails(1, "admin scope");
        command("predict --model guarded", null).fails(1, "--token-file");
        Call.of("models list --server", server.grpcAddress()).fails(1, "--ca-cert");
        Call.of("models list --tls --server", server.grpcAddress()).fails(1, "not trusted");
    }

    @Test
    void aTokenDoesNotLeaveTheMachineInPlainText() {
        ConnectionOptions remote = CommandLine.populateCommand(
                new ConnectionOptions(), "--server=gramline.invalid:8001", "--token-file=" + folder.resolve("admin"));
        assertThatThrownBy(remote::connect).hasMessageContaining("unencrypted");
    }

    @Test
    void listeningBeyondLoopbackNeedsTokensOrConsent() throws Exception {
        Call.of("serve --bind 0.0.0.0 --http-port 0 --data-dir", folder.resolve("unused"))
                .fails(1, "--tokens-file", "--insecure");
        assertThat(access("--insecure").listenAddress("0.0.0.0").isAnyLocalAddress())
                .isTrue();
        assertThat(access("--tokens-file=" + folder.resolve("tokens"))
                        .listenAddress("0.0.0.0")
                        .isAnyLocalAddress())
                .isTrue();
    }

    @Test
    void wrongFilesAreRefusedBeforeTheStart() {
        String certificate = "--tls-cert=" + pem.certificate("client");
        assertThatThrownBy(() -> access(certificate)).hasMessageContaining("--tls-key");
        assertThatThrownBy(() -> access("--tls-client-ca=" + pem.certificate("ca")))
                .hasMessageContaining("--tls-cert");
        assertThatThrownBy(() -> access(certificate, "--tls-key=" + pem.key("stranger")))
                .hasMessageContaining("not that of");
        assertThatThrownBy(() -> access(certificate, "--tls-key=" + rows)).hasMessageContaining("PEM");
        assertThatThrownBy(() -> access("--tokens-file=" + folder.resolve("admin")))
                .hasMessageContaining("line 1")
                .hasMessageNotContaining(token("admin"));
    }
}
