package io.gramline.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.json.JsonObject;
import java.io.File;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** A headless Chromium from the PATH, which can reach loopback alone. */
final class Browser implements AutoCloseable {
    /** A site that has pointed its name at this machine. */
    static final String REBOUND = "rebound.test";

    final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1280,900",
                        "--host-resolver-rules=MAP " + REBOUND + " 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING", "performance", "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("these tests need " + program + " on the PATH"));
    }

    static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(40))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(WebDriverException.class);
    }

    WebElement find(String selector) {
        return patiently().until(() -> driver.findElement(By.cssSelector(selector)), WebElement::isDisplayed);
    }

    @SuppressWarnings("unchecked")
    List<String> texts(String selector) {
        return (List<String>) driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector);
    }

    /** Waits until an element shows all these words. */
    void sees(String selector, String... words) {
        patiently()
                .untilAsserted(() -> assertThat(
                                driver.findElement(By.cssSelector(selector)).getText())
                        .contains(words));
    }

    void type(String selector, CharSequence... keys) {
        find(selector).clear();
        find(selector).sendKeys(keys);
    }

    /** How many pixels of a chart have exactly one of the style sheet's colours. */
    long pixels(String card, String tone) {
        find(card + " canvas");
        return (Long) driver.executeScript("""
                const chart = document.querySelector(arguments[0] + " canvas");
                const pen = new OffscreenCanvas(chart.width, chart.height).getContext("2d", {willReadFrequently: true});
                const read = () => new Uint32Array(pen.getImageData(0, 0, chart.width, chart.height).data.buffer);
                pen.drawImage(chart, 0, 0);
                pen.fillStyle = getComputedStyle(chart).getPropertyValue("--" + arguments[1]);
                pen.fillRect(0, 0, 1, 1);
                const pixels = read();
                return pixels.filter(pixel => pixel === pixels[0]).length - 1;
                """, card, tone);
    }

    /** The console's warnings and errors since the last call. */
    List<String> complaints() {
        return log("browser");
    }

    /** The addresses that pages have asked for since the last call. */
    List<String> requests() {
        return log("performance").stream()
                .map(entry -> new JsonObject(entry).getJsonObject("message"))
                .filter(event -> event.getString("method").equals("Network.requestWillBeSent"))
                .map(event ->
                        event.getJsonObject("params").getJsonObject("request").getString("url"))
                .filter(address -> !address.startsWith("data:"))
                .toList();
    }

    private List<String> log(String name) {
        return driver.manage().logs().get(name).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Leaves the page, and forgets what it did. */
    void reset() {
        driver.get("about:blank");
        complaints();
        requests();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
