package io.gramline.server.dashboard;

import static io.gramline.server.dashboard.Browser.patiently;
import static io.gramline.server.dashboard.Calls.learn;
import static io.gramline.server.dashboard.Calls.sample;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.server.cli.LiveServer;
import io.vertx.core.json.JsonObject;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The dashboard as a user sees it. It needs Chromium, so {@code mvn verify} leaves it out. */
class DashboardInBrowser {
    private static final int KEYS = Integer.getInteger("keys", 45);
    private static final String MARKUP = "<img src=x onerror=alert(1)>&amp;\"'#?%2F";
    private static final String TOKEN = "-0123456789abcdef";

    private static Browser browser;
    private String origin;
    private String expectedComplaint;

    @BeforeAll
    static void start() throws Exception {
        browser = new Browser();
        Random random = new Random(1);
        LiveServer.call("models create line --budget 32").succeeds();
        learn(900, i -> {
            double x = 10 * random.nextDouble();
            double label = (i < 600 ? 50 - 3 * x : 3 * x + 20 * (i % 2)) + 0.05 * random.nextGaussian();
            return sample("line", "", JsonObject.of("x", x, "size", i % 2 == 0 ? "small" : "large"), label);
        });
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    @BeforeEach
    void leaveThePage() {
        browser.reset();
    }

    @AfterEach
    void thePageKeptQuietAndCalledOnlyItsServer() {
        assertThat(browser.complaints()).allMatch(line -> expectedComplaint != null && line.matches(expectedComplaint));
        assertThat(browser.requests())
                .isNotEmpty()
                .allSatisfy(
                        address -> assertThat(address).startsWith(origin + "/").doesNotContain(TOKEN));
    }

    private void open(String server, String model) {
        origin = server;
        browser.driver.get(server + "/#model=" + URLEncoder.encode(model, UTF_8));
    }

    @Test
    void aServerWithNoModelsSaysHowToBegin() throws Exception {
        try (LiveServer.Other empty = LiveServer.empty()) {
            open(empty.httpUrl(), "");
            browser.sees("main", "No models yet", "gramline feed", origin + "/v1/learn", "None lately");
            browser.driver.get("about:blank");
        }
    }

    @Test
    void theOverviewFollowsTheStream() throws Exception {
        LiveServer.call("models create busy " + LiveServer.LINEAR).succeeds();
        open(LiveServer.httpUrl(), "");
        String card = "a[href='#model=busy']";
        browser.sees(card, "No samples");
        learn(60, i -> sample("busy", "", JsonObject.of("x", i % 7), i % 7));
        browser.sees(card, "Learning", "60 samples", "below baseline");
        patiently().until(() -> {
            learn(1, i -> sample("busy", "", JsonObject.of("x", 1), 1));
            Calls.post("/v1/predict", JsonObject.of("model", "busy", "rows", List.of(Map.of("vector", List.of(1)))));
            return browser.texts(card + " dd").stream().limit(2).allMatch(rate -> rate.matches(".*[1-9].*"));
        });
        browser.sees(".tiles", "samples yet to be served");
        browser.find(card).click();
        browser.sees(".settings", "linear", "given");
    }

    @Test
    void aPredictorShowsAllOfAModelAndSaysWhenItIsGone() throws Exception {
        try (LiveServer.Other predictor = LiveServer.predictor("")) {
            open(predictor.httpUrl(), "line");
            browser.sees("main", "900 samples", "/ 32", "Ridge", "served", "Inside: ");
            assertThat(browser.texts(".relevance .bars span")).contains("x", "size");
            assertThat(browser.pixels(".errors", "bad")).as("the drift's mark").isPositive();
            assertThat(browser.pixels(".errors", "good"))
                    .as("the retunings' marks")
                    .isPositive();
            assertThat(browser.pixels(".shape", "accent")).as("the curve").isGreaterThan(300);

            browser.type(".trial label:nth-child(1) input", "large");
            browser.type(".trial label:nth-child(2) input", "4", Keys.ENTER);
            JsonObject row = JsonObject.of("features", JsonObject.of("size", "large", "x", 4));
            double expected = Calls.post("/v1/predict", JsonObject.of("model", "line", "rows", List.of(row)))
                    .getJsonArray("predictions")
                    .getJsonObject(0)
                    .getDouble("value");
            browser.sees(".result", "x = 4", "90% interval", "Nearest support points");
            assertThat(Double.parseDouble(browser.find(".answer strong").getText()))
                    .isBetween(expected - 0.06, expected + 0.06);
            browser.sees(".shape", "With size = large");
            browser.find(".shape option[value=size]").click();
            browser.sees(".shape", "With x = 4");
            new Actions(browser.driver)
                    .moveToElement(browser.find(".shape .u-over"), 30, 0)
                    .perform();
            browser.sees(".shape .tip", "size = ", "Predicted");
            assertThat(browser.complaints()).isEmpty();
        }
        expectedComplaint = ".*(ERR_CONNECTION|ERR_EMPTY|503).*";
        browser.sees("body", "Not live", "What is shown may be old");
    }

    @Test
    void aClassifierShowsItsRegions() throws Exception {
        LiveServer.call("models create sides " + LiveServer.LINEAR).succeeds();
        learn(
                100,
                i -> sample(
                        "sides", "", JsonObject.of("a", i * 7 % 10, "b", i / 10), i * 7 % 10 < 5 ? "left" : "right"));
        open(LiveServer.httpUrl(), "sides");
        browser.sees(".outcomes", "Right: ");
        for (int side : List.of(-150, 150)) {
            new Actions(browser.driver)
                    .moveToElement(browser.find(".shape .u-over"), side, 0)
                    .perform();
            browser.sees(".shape .tip", side < 0 ? "left (" : "right (");
        }
        browser.find(".shape option[value='']").click();
        browser.sees(".shape", "probability");
    }

    @Test
    void eachTokenShowsWhatItsScopeAllows() throws Exception {
        expectedComplaint = ".*status of 40[13].*";
        try (LiveServer.Other guarded =
                LiveServer.predictor("learn learn%1$s;predict predict%1$s;admin admin%1$s".formatted(TOKEN))) {
            open(guarded.httpUrl(), "line");
            signIn("wrong");
            browser.sees("main", "Refused");
            signIn("learn");
            browser.sees(".versions", "served");
            browser.sees(".shape", "needs a token with the predict scope");
            browser.find("#sign-out").click();
            signIn("predict");
            browser.sees(".result", "Nearest support points");
            browser.sees(".dead-letters", "needs a token with the admin scope");
            browser.find("#sign-out").click();
            signIn("admin");
            browser.sees(".dead-letters", "None lately");
            browser.driver.navigate().refresh();
            browser.sees(".dead-letters", "None lately");
            assertThat(browser.driver.getCurrentUrl() + browser.driver.getPageSource())
                    .doesNotContain(TOKEN);
            assertThat(browser.driver.executeScript("return document.cookie + localStorage.length"))
                    .isEqualTo("0");
            browser.find("#sign-out").click();
            browser.sees("main", "This server needs a token");
        }
    }

    private static void signIn(String scope) {
        browser.type("input[type=password]", scope + TOKEN, Keys.ENTER);
    }

    @Test
    void keysArePagedAndFound() throws Exception {
        LiveServer.call("models create stores " + LiveServer.LINEAR).succeeds();
        for (int x : List.of(1, 2, 3)) {
            learn(KEYS, i -> sample("stores", "Store %05d".formatted(i), JsonObject.of("x", x), x * i));
        }
        open(LiveServer.httpUrl(), "stores");
        browser.sees("main", "%,d keys".formatted(KEYS), "Store 00019");
        assertThat(browser.texts("table.keys a")).hasSize(20);
        browser.find(".pager button:last-child").click();
        browser.sees(".card.keys", "Page 2", "Store 00020", "Store 00039");
        browser.find(".pager button").click();
        browser.sees(".card.keys", "Page 1", "Store 00000");
        String last = "Store %05d".formatted(KEYS - 1);
        browser.type("input[type=search]", last.substring(2).replace("ore", "ORE"));
        patiently()
                .untilAsserted(() -> assertThat(browser.texts("table.keys a")).containsExactly(last));
        browser.find("table.keys a").click();
        browser.sees("h1", last);
        browser.sees(".result", "x = 2");
    }

    @Test
    void namesStayText() throws Exception {
        String key = "</a><script>alert(2)</script>";
        JsonObject odd = JsonObject.of(MARKUP, MARKUP, "__proto__", 1, "constructor", 2);
        learn(12, i -> sample(MARKUP, key, odd.copy().put("__proto__", i), i < 11 ? key + i % 2 : List.of(1, 2)));
        learn(1, i -> sample("..", "", JsonObject.of("x", 1), 1));
        open(LiveServer.httpUrl(), "");
        browser.sees(".models", MARKUP);
        browser.find("a[href*=onerror]").click();
        browser.sees("h1", MARKUP);
        browser.find("table.keys a").click();
        browser.sees(".result", MARKUP + " = " + MARKUP, "__proto__ = 5", key + "0");
        browser.sees(".relevance", MARKUP, "constructor");
        browser.sees(".dead-letters", key, "onerror");
        assertThat(browser.driver.getTitle()).contains(key, MARKUP);
        assertThat(browser.texts("main img, main script")).isEmpty();
        open(origin, "..");
        browser.sees("main", "1 sample", "Nearest support points");
    }

    @Test
    void extremeNumbersAndSeveralOutputsAreDrawn() throws Exception {
        learn(
                20,
                i -> sample(
                        "extreme",
                        "",
                        JsonObject.of("time", 1.7e18 + 256 * i, "tiny", i * 1e-300, "none", null),
                        List.of(1e100 * i, 7)));
        open(LiveServer.httpUrl(), "extreme");
        browser.sees(".answer", "e+10");
        for (String feature : List.of("time", "tiny")) {
            browser.find(".shape option[value=" + feature + "]").click();
            browser.sees(".shape .x-title", feature);
        }
        browser.find(".shape option[value='output 1']").click();
        browser.find(".trial option[value='output 1']").click();
        patiently()
                .untilAsserted(() -> assertThat(browser.texts(".answer strong")).containsExactly("7"));
    }

    @Test
    void aWideModelIsShownAtItsPinnedVersion() throws Exception {
        LiveServer.call("models create wide " + LiveServer.LINEAR).succeeds();
        Random random = new Random(2);
        IntFunction<JsonObject> row = i -> JsonObject.of(
                "model", "wide", "vector", random.doubles(500).boxed().toList(), "label", i);
        learn(60, row);
        String version = Calls.get("/v1/models/wide").getString("version");
        LiveServer.call("models pin wide " + version).succeeds();
        learn(5, row);
        open(LiveServer.httpUrl(), "wide");
        browser.sees(
                "main",
                "500 features · 60 samples",
                "Version " + version + " is served",
                "pinned",
                "The other features are held");
        browser.sees(".result", "Nearest support points");
    }

    @Test
    void aPhoneInTheDarkNeedsNoSidewaysScrolling() {
        open(LiveServer.httpUrl(), "line");
        browser.sees(".versions", "served");
        String background = browser.find("body").getCssValue("background-color");
        browser.driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
        browser.driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 360, "height", 740, "deviceScaleFactor", 2, "mobile", false));
        try {
            patiently().untilAsserted(() -> {
                assertThat((Long) browser.driver.executeScript("return document.documentElement.scrollWidth"))
                        .isLessThanOrEqualTo(360);
                assertThat(browser.pixels(".shape", "accent"))
                        .as("the curve in the dark colour")
                        .isGreaterThan(300);
            });
            assertThat(browser.find("body").getCssValue("background-color")).isNotEqualTo(background);
        } finally {
            browser.driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
            browser.driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of());
        }
    }

    @Test
    void aModelThatIsNotThereAppearsOnceItIs() throws Exception {
        expectedComplaint = ".*status of 404.*";
        open(LiveServer.httpUrl(), "late");
        browser.sees("main", "Not found");
        learn(5, i -> sample("late", "", JsonObject.of("x", i), i));
        browser.sees("main", "5 samples", "Nearest support points");
        LiveServer.call("models delete late").succeeds();
        browser.sees("main", "Not found");
        learn(7, i -> sample("late", "", JsonObject.of("other", i), i));
        browser.sees("main", "7 samples", "other = 3");
        assertThat(browser.texts(".trial .field span")).containsExactly("other");
    }
}
