package io.gramline.server.dashboard;

import static io.gramline.server.dashboard.Calls.get;
import static io.gramline.server.dashboard.Calls.learn;
import static io.gramline.server.dashboard.Calls.post;
import static io.gramline.server.dashboard.Calls.sample;
import static io.gramline.server.dashboard.Calls.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.gramline.server.cli.LiveServer;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The dashboard's files, and the routes that it reads. */
class DashboardRoutesTest {
    private static final List<String> CITIES = List.of("Oslo", "Lima", "Los Angeles");

    @BeforeAll
    static void feed() throws Exception {
        LiveServer.call("models create towns " + LiveServer.LINEAR).succeeds();
        learn(180, i -> sample("towns", CITIES.get(i % 3), JsonObject.of("x", i), 2 * i + i % 3));
    }

    private static List<JsonObject> items(JsonObject reply, String list) {
        return reply.getJsonArray(list).stream().map(JsonObject.class::cast).toList();
    }

    private static List<String> column(JsonObject reply, String list, String field) {
        return items(reply, list).stream().map(item -> item.getString(field)).toList();
    }

    @Test
    void servesThePageAndAllThatItNamesUnderAStrictPolicy() throws Exception {
        HttpResponse<String> page = send("/", null);
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        List<String> files = Pattern.compile("\"(dashboard/[^\"]+)\"")
                .matcher(page.body())
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(files).contains("dashboard/uPlot.iife.min.js");
        for (String file : files) {
            assertThat(send("/" + file, null).statusCode()).as(file).isEqualTo(200);
        }
        for (String other :
                List.of("Dashboard.class", "none.js", "..%2Fdashboard%2Fmain.js", "uPlot./../uPlot.esm.js%00")) {
            assertThat(send("/dashboard/" + other, null).statusCode()).as(other).isEqualTo(404);
        }
    }

    @Test
    void findsKeysInAnyCaseAPageAtATime() throws Exception {
        JsonObject first = get("/v1/keys?model=towns&contains=LO&pageSize=1");
        assertThat(column(first, "keys", "key")).containsExactly("Los Angeles");
        JsonObject second = get("/v1/keys?model=towns&contains=LO&pageToken=" + first.getString("nextPageToken"));
        assertThat(column(second, "keys", "key")).containsExactly("Oslo");
    }

    @Test
    void poolsTheRecentErrorOfAModelsKeys() throws Exception {
        double squares = 0;
        for (JsonObject key : items(get("/v1/keys?model=towns"), "keys")) {
            squares +=
                    Math.pow(key.getJsonObject("recent").getJsonObject("model").getDouble("rmse"), 2);
        }
        JsonObject pooled = get("/v1/model?model=towns").getJsonObject("recent");
        assertThat(pooled.getString("samples")).isEqualTo("177");
        assertThat(pooled.getJsonObject("model").getDouble("rmse")).isCloseTo(Math.sqrt(squares / 3), within(1e-9));
    }

    @Test
    void theHistoryAddsUpToTheOverallError() throws Exception {
        double squares = 0;
        for (JsonObject span : items(get("/v1/history?model=towns&key=Lima"), "spans")) {
            long length = Long.parseLong(span.getString("last")) - Long.parseLong(span.getString("first")) + 1;
            squares += length * Math.pow(span.getDouble("error"), 2);
        }
        JsonObject overall = get("/v1/model?model=towns&key=Lima").getJsonObject("overall");
        assertThat(Math.sqrt(squares / 59))
                .isCloseTo(overall.getJsonObject("model").getDouble("rmse"), within(1e-9));
        assertThat(send("/v1/history?model=towns&key=Rome", null).statusCode()).isEqualTo(404);
    }

    @Test
    void inspectsAsPredictAnswersButIsNotCounted() throws Exception {
        JsonObject question =
                JsonObject.of("model", "towns", "key", "Lima", "rows", List.of(JsonObject.of("vector", List.of(7))));
        JsonObject seen = post("/v1/inspect", question.copy().put("points", 2));
        assertThat(items(seen, "support"))
                .hasSize(2)
                .allSatisfy(point -> assertThat(point.getDouble("label"))
                        .isEqualTo(2 * point.getJsonObject("features").getDouble("x") + 1));
        JsonObject last = items(seen, "latest").get(47);
        assertThat(last.getString("sample")).isEqualTo("60");
        assertThat(last.getDouble("label")).isEqualTo(357);
        assertThat(last.getDouble("predicted")).isCloseTo(357, within(0.01));

        assertThat(items(post("/v1/predict", question), "predictions").get(0).getDouble("value"))
                .isEqualTo(items(seen, "predictions").get(0).getDouble("value"));
        assertThat(get("/v1/model?model=towns").getString("predictedRows")).isEqualTo("1");
        assertThat(send("/v1/inspect", question.put("points", -1)).body()).contains("points must be 0 or more");
    }

    @Test
    void listsTheNewestDeadLettersOfAKeyFirst() throws Exception {
        learn(8, i -> sample("mixed", "k" + i % 2, JsonObject.of("x", i), i < 2 ? (Object) 1 : "word" + i));
        String path = "/v1/dead-letters?model=mixed&key=k1&pageSize=2";
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(items(get(path + "&newest=true"), "deadLetters"))
                        .map(letter -> letter.getJsonObject("sample").getString("label"))
                        .containsExactly("word7", "word5"));
        assertThat(column(get(path), "deadLetters", "reason").get(0)).contains("word3");
        assertThat(send(path + "&newest=1", null).body()).contains("newest must be true or false");
    }
}
