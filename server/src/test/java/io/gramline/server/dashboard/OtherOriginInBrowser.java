package io.gramline.server.dashboard;

import static io.gramline.server.dashboard.Calls.learn;
import static io.gramline.server.dashboard.Calls.sample;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.gramline.server.cli.LiveServer;
import io.vertx.core.json.JsonObject;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a page on another loopback port can do to a server without tokens. */
class OtherOriginInBrowser {
    private static Browser browser;
    private static HttpServer site;

    @BeforeAll
    static void start() throws Exception {
        browser = new Browser();
        site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        site.createContext("/", exchange -> {
            byte[] page = "<!doctype html><body>Another site".getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
            exchange.close();
        });
        site.start();
        learn(1, i -> sample("private", "", JsonObject.of("x", 1), 1));
    }

    @AfterAll
    static void stop() {
        browser.close();
        site.stop(0);
    }

    @BeforeEach
    void openTheSite() {
        browser.reset();
        browser.driver.get("http://127.0.0.1:" + site.getAddress().getPort());
    }

    /** Runs the body of an async function, in which {@code server} is Gramline's address. */
    private static Object run(String script) {
        return browser.driver.executeScript("""
                const server = arguments[0];
                const added = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
                const loads = (element) => new Promise(end => { element.onload = () => end(true); element.onerror = () => end(false); });
                const lesson = (model) => `{"samples": [{"model": "${model}", "features": {"x": 1}, "label": 1, "id": "="}]}`;
                return (async () => { %s })();
                """.formatted(script), LiveServer.httpUrl());
    }

    @Test
    void itReadsNothing() {
        assertThat(run("""
                const read = [];
                for (const path of ["/", "/v1/models", "/v1/model?model=private", "/v1/dead-letters", "/metrics", "/v2"]) {
                  for (const mode of ["cors", "no-cors"]) {
                    await fetch(server + path, {mode}).then(reply => read.push(path + " " + reply.type), () => {});
                  }
                  if (await loads(added("script", {src: server + path}))) read.push(path + " as a script");
                }
                const body = '{"model": "private", "points": 1}';
                await fetch(server + "/v1/inspect", {method: "POST", body}).then(() => read.push("support points"), () => {});
                if (await loads(added("img", {src: server + "/dashboard/icon.svg"}))) read.push("the icon");
                return read;
                """)).isEqualTo(List.of());
    }

    @Test
    void itCannotFrameTheDashboard() {
        run("await loads(added('iframe', {src: server}));");
        assertThat(browser.complaints()).anyMatch(line -> line.contains("frame-ancestors"));
    }

    @Test
    void itChangesNothing() throws Exception {
        run("""
                const url = server + "/v1/learn";
                const post = (model, more) => fetch(url, {method: "POST", body: lesson(model), ...more}).catch(() => {});
                navigator.sendBeacon(url, lesson("sent by a beacon"));
                await post("sent by fetch", {});
                await post("sent blindly", {mode: "no-cors"});
                await post("sent with no referrer", {mode: "no-cors", referrerPolicy: "no-referrer"});
                await post("sent as JSON", {headers: {"Content-Type": "application/json"}});

                const frame = added("iframe", {name: "target"});
                const form = added("form", {method: "POST", action: url, enctype: "text/plain", target: "target"});
                const [name, value] = lesson("sent by a form").split("=");
                form.append(added("input", {name, value}));
                form.submit();
                await loads(frame);
                """);
        // The same call from the server's own origin is learnt, and is served after any that came before it.
        browser.driver.get(LiveServer.httpUrl());
        run("""
                const post = (path, body) => fetch(server + path, {method: "POST", body}).then(reply => reply.json());
                const {receipt} = await post("/v1/learn", lesson("sent from home"));
                await post("/v1/await-learned", JSON.stringify({receipt}));
                """);
        assertThat(Calls.get("/v1/models").getJsonArray("models").stream()
                        .map(model -> ((JsonObject) model).getString("model"))
                        .filter(name -> name.startsWith("sent ")))
                .containsExactly("sent from home");
    }

    @Test
    void itGainsNothingByPointingItsNameAtTheServer() {
        browser.driver.get(LiveServer.httpUrl().replace("127.0.0.1", Browser.REBOUND));
        assertThat(run("""
                const replies = [await fetch("/v1/models"), await fetch("/v1/learn", {method: "POST", body: lesson("sent by name")})];
                return replies.map(reply => reply.status);
                """)).isEqualTo(List.of(403L, 403L));
    }
}
