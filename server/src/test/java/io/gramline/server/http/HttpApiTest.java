package io.gramline.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.gramline.server.access.Access;
import io.gramline.server.cli.Call;
import io.gramline.server.cli.LiveServer;
import io.gramline.server.inference.InferenceJson;
import io.gramline.server.limits.CallLimits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpApiTest {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String INFER = "/v2/models/web/infer";

    private record Reply(int status, JsonNode json) {
        JsonNode ok() {
            assertThat(status).as(json.toString()).isEqualTo(200);
            return json;
        }

        void fails(int expected, String words) {
            assertThat(status).as(json.toString()).isEqualTo(expected);
            assertThat(json.get("error").asText()).contains(words);
        }
    }

    @BeforeAll
    static void feed(@TempDir Path folder) throws IOException {
        LiveServer.call("feed --model web " + LiveServer.LINEAR, Call.plane(folder))
                .succeeds();
    }

    private static Reply send(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return new Reply(response.statusCode(), new ObjectMapper().readTree(response.body()));
    }

    private static HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(LiveServer.httpUrl() + path));
    }

    /** Single quotes stand for double ones. The Content-Type is the one that curl sends. */
    private static Reply post(String path, String json) throws Exception {
        return send(to(path).header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))));
    }

    @Test
    void learnsAndPredicts() throws Exception {
        JsonNode learnt = post(
                        "/v1/learn",
                        "{'samples': [{'model': 'h é', 'features': {'x': 1}, 'label': 7}, {'model': 'h é'}]}")
                .ok();
        assertThat(learnt.at("/refused/0/index").asInt()).isOne();
        post("/v1/await-learned", "{'receipt': '" + learnt.get("receipt").asText() + "'}")
                .ok();
        assertThat(post("/v1/predict", "{'model': 'h é', 'rows': [{'vector': [1]}]}")
                        .ok()
                        .at("/predictions/0/value")
                        .asDouble())
                .isCloseTo(7, within(1e-6));
        JsonNode model = send(to("/v1/models/h%20%C3%A9")).ok();
        assertThat(model.get("samplesLearned").textValue()).isEqualTo("1");
        assertThat(model.get("drifts").textValue()).isEqualTo("0");
        assertThat(send(to("/v1/models?pageSize=1")).ok().get("models")).hasSize(1);
    }

    @Test
    void v2GivesTheNumbersOfV1InEveryForm() throws Exception {
        JsonNode expected = post("/v1/predict", "{'model': 'web', 'rows': [{'vector': [2, 1]}], 'interval': 0.9}")
                .ok()
                .at("/predictions/0");
        for (String inputs : new String[] {
            "{'name': 'input', 'datatype': 'FP64', 'shape': [1, 2], 'data': [2, 1]}",
            "{'name': 'input', 'datatype': 'INT32', 'shape': [1, 2], 'data': [[2, 1]]}",
            "{'name': 'input', 'datatype': 'BYTES', 'shape': [1, 2], 'data': ['2', '1']}",
            "{'name': 'b', 'datatype': 'BOOL', 'shape': [1], 'data': [true]}, {'name': 'a', 'datatype': 'FP32', 'shape': [1, 1], 'data': [2]}"
        }) {
            JsonNode reply = post(INFER, "{'id': 'r1', 'parameters': {'interval': 0.9}, 'inputs': [" + inputs + "]}")
                    .ok();
            assertThat(reply.get("id").asText()).isEqualTo("r1");
            assertThat(reply.at("/outputs/0/data/0").asDouble())
                    .isCloseTo(expected.get("value").asDouble(), within(1e-9));
            assertThat(reply.at("/outputs/3/data/0").asDouble())
                    .isGreaterThanOrEqualTo(expected.get("value").asDouble());
        }
        assertThat(send(to("/v2/models/web")).ok().at("/inputs/0/shape")).hasToString("[-1,2]");
    }

    @Test
    void v2TakesBinaryTensors() throws Exception {
        assertThat(postBinary(8, 8).ok().at("/outputs/0/data/0").asDouble()).isCloseTo(5, within(1e-3));
        postBinary(4, 4).fails(400, "do not match its shape");
        postBinary(8, 4).fails(400, "binary_data_size");
    }

    private static Reply postBinary(int declared, int sent) throws Exception {
        byte[] json =
                ("{'inputs': [{'name': 'input', 'datatype': 'FP32', 'shape': [1, 2], 'parameters': {'binary_data_size': "
                                + declared + "}}]}")
                        .replace('\'', '"')
                        .getBytes(UTF_8);
        byte[] body = ByteBuffer.allocate(json.length + 8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(json)
                .putFloat(2)
                .putFloat(1)
                .array();
        return send(to(INFER)
                .header(InferenceJson.JSON_LENGTH, "" + json.length)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body, 0, json.length + sent)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [-1, 2]                  | [1, 2]     | negative
            [2, 2]                   | [1, 2]     | do not fill
            [4294967296, 4294967296] | []         | do not fill
            [1, 3]                   | [1, 2, 3]  | the model has 2
            [2, 2]                   | [[1], [2]] | does not match
            [1, 2]                   | [1, "x"]   | no FP64
            [1, 1, 2]                | [1, 2]     | dimensions
            """)
    void aBadTensorGets400(String shape, String data, String words) throws Exception {
        post(INFER, "{'inputs': [{'name': 'input', 'datatype': 'FP64', 'shape': " + shape + ", 'data': " + data + "}]}")
                .fails(400, words);
    }

    @Test
    void everyErrorIsJson() throws Exception {
        post("/v1/predict", "{'model': 'web', 'rows': [").fails(400, "PredictRequest");
        post("/v1/predict", "{'modle': 'web'}").fails(400, "modle");
        post("/v1/predict", "[".repeat(50_000)).fails(400, "32 levels");
        post("/v1/learn", "{}\n{}").fails(400, "one at a time");
        post("/v1/predict", "{'model': 'nobody', 'rows': [{'vector': [1]}]}").fails(404, "nobody");
        post("/v1/learn", " ".repeat(CallLimits.MESSAGE_BYTES + 1)).fails(413, "MiB");
        post(INFER, "").fails(400, "'input' is missing");
        send(to("/v1/models?pageSize=many")).fails(400, "pageSize");
        send(to("/v2/models/web/versions/999999")).fails(404, "999999");
        send(to("/v1/predict")).fails(405, "GET");
        send(to("/v3")).fails(404, "no such route");
    }

    @Test
    void isAliveBeforeItIsReady() throws Exception {
        try (HttpApi starting = HttpApi.listen("127.0.0.1", 0, Access.LOCAL, CallLimits.standard())) {
            URI root = URI.create("http://127.0.0.1:" + starting.port());
            send(HttpRequest.newBuilder(root.resolve("/healthz"))).ok();
            assertThat(send(HttpRequest.newBuilder(root.resolve("/readyz"))).status())
                    .isEqualTo(503);
            send(HttpRequest.newBuilder(root.resolve("/v1/models"))).fails(503, "starting");
        }
        send(to("/readyz")).ok();
    }

    @Test
    void pagesOfOtherSitesAreRefused() throws Exception {
        send(to("/v1/models").header("Origin", "https://example.com")).fails(403, "origin");
        send(to("/v1/models").header("Origin", LiveServer.httpUrl())).ok();
        URI server = URI.create(LiveServer.httpUrl());
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.getPort())) {
            socket.getOutputStream()
                    .write("GET /v1/models HTTP/1.1\r\nHost: example.com\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 403");
        }
    }
}
