package io.gramline.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.server.cli.LiveServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** HTTP calls to the shared server. */
final class Calls {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Calls() {}

    /** A GET if there is no body. */
    static HttpResponse<String> send(String path, JsonObject body) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(LiveServer.httpUrl() + path));
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(body.encode()));
        }
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    static JsonObject post(String path, JsonObject body) throws IOException, InterruptedException {
        HttpResponse<String> response = send(path, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new JsonObject(response.body());
    }

    static JsonObject get(String path) throws IOException, InterruptedException {
        return post(path, null);
    }

    static JsonObject sample(String model, String key, JsonObject features, Object label) {
        return JsonObject.of("model", model, "key", key, "features", features, "label", label);
    }

    /** Returns once the samples are served or dead-lettered. */
    static void learn(int count, IntFunction<JsonObject> sample) throws IOException, InterruptedException {
        List<JsonObject> samples = IntStream.range(0, count).mapToObj(sample).toList();
        JsonObject sent = post("/v1/learn", JsonObject.of("samples", samples));
        assertThat(sent.getJsonArray("refused")).isEmpty();
        post("/v1/await-learned", JsonObject.of("receipt", sent.getString("receipt")));
    }
}
