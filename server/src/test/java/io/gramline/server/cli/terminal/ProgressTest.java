package io.gramline.server.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final StringWriter err = new StringWriter();

    @Test
    void longWorkShowsItsShare() {
        try (Progress progress = new Progress(new PrintWriter(err), "Learning", 8_000, Duration.ofMillis(10))) {
            progress.reached(2_000);
            await().untilAsserted(() -> assertThat(err.toString()).contains("Learning", "25%"));
        }
    }

    @Test
    void inputOfUnknownSizeShowsHowMuchWasRead() {
        try (Progress progress = new Progress(new PrintWriter(err), "Learning", -1, Duration.ofMillis(10))) {
            progress.reached(123_000);
            await().untilAsserted(() -> assertThat(err.toString()).contains("123/?"));
        }
    }

    @Test
    void shortWorkShowsNothing() {
        new Progress(new PrintWriter(err), "Learning", 8_000, Duration.ofHours(1)).close();
        assertThat(err.toString()).isEmpty();
    }
}
