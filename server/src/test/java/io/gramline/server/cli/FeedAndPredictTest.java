package io.gramline.server.cli;

import static io.gramline.server.cli.LiveServer.LINEAR;
import static io.gramline.server.cli.LiveServer.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeedAndPredictTest {
    @TempDir
    Path folder;

    private Path write(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rows", ".csv"), text);
    }

    @Test
    void everyRowIsServedWhenFeedReturns() throws IOException {
        Path file = Call.file(folder, "x,y", 2_500, i -> i % 50 + "," + (i == 1_200 ? "oops" : 2 * (i % 50)));
        assertThat(call("feed --model fed " + LINEAR, file).succeeds().err()).contains("line 1202");
        assertThat(call("models show fed --json").json().get("samplesLearned").asText())
                .isEqualTo("2499");
        assertThat(call("predict --model fed", file).rounded("prediction"))
                .hasSize(2_500)
                .endsWith(96L, 98L);
    }

    @Test
    void predictKeepsInStepAndGivesIntervals() throws IOException {
        call("feed --model stepped " + LINEAR, Call.plane(folder)).succeeds();
        Call call = call("predict --model stepped --interval 0.8", write("B;A\n1;2\nNA;\n0,5;4\n"));
        assertThat(call.rounded("prediction")).containsExactly(5L, null, 12L);
        assertThat(call.err()).contains("line 3");
        Path rows = write("a,b\n1,1\n");
        assertThat(call("predict --model stepped --interval", rows).column("upper"))
                .isEqualTo(call("predict --model stepped --interval=0.9", rows).column("upper"));
        assertThat(Double.parseDouble(call.column("lower").get(0)))
                .isLessThan(Double.parseDouble(call.column("upper").get(0)));
    }

    @Test
    void whatFeedDecidedHoldsForAnotherFile() throws IOException {
        Path history = Call.file(folder, "id,shop,day,code,units", 240, i -> {
            LocalDate day = LocalDate.of(2024, 1, 1).plusDays(i / 2);
            int units =
                    (i % 2 == 0 ? 100 : 200) + (day.getDayOfWeek().getValue() > 5 ? 50 : 0) + (i / 2 % 3 == 1 ? 20 : 0);
            return i + "," + (i % 2 == 0 ? "007," : "008,") + day.format(DateTimeFormatter.ofPattern("dd/MM/uuuu"))
                    + "," + i / 2 % 3 + "," + units;
        });
        call("models create shops --kernel linear --lambda 1e-4 --half-life off --budget 128")
                .succeeds();
        call("feed --model shops --ignore id --key-column shop --categorical code", history)
                .succeeds();
        // 2 March is a Saturday, and 3 April a Wednesday.
        Call call = call(
                "predict --model shops",
                write("Code,Day,Shop,Id\n1,02/03/2024,007,9\n2,03/04/2024,008,9\n2,03/04/2024,009,9\n"));
        assertThat(call.rounded("prediction")).containsExactly(170L, 200L, null);
        assertThat(call.err()).contains("line 4", "009").doesNotContain("does not use");
        call("predict --model shops", write("code\n1\n")).fails(1, "shop", "--key");
        assertThat(call("models keys shops").succeeds().out()).contains("007", "008");
    }

    @Test
    void severalTargetsGiveSeveralColumns() throws IOException {
        call(
                        "feed --model pair --target up --target down " + LINEAR,
                        Call.file(folder, "up,x,down", 50, i -> i + "," + i + "," + -i))
                .succeeds();
        Call call = call("predict --model pair", write("x\n7\n"));
        assertThat(call.rounded("prediction")).containsExactly(7L);
        assertThat(call.rounded("prediction_down")).containsExactly(-7L);
    }

    @Test
    void aClassifierGivesProbabilities() throws IOException {
        call("feed --model pets " + LINEAR, Call.file(folder, "x,pet", 80, i -> i % 2 == 0 ? "-1,cat" : "1,dog"))
                .succeeds();
        Call call = call("predict --model pets --probabilities", write("x\n1\n-1\n"));
        assertThat(call.column("prediction")).containsExactly("dog", "cat");
        assertThat(call.rounded("probability_dog")).containsExactly(1L, 0L);
    }

    @Test
    void explainAddsUpAndCompareGivesTheKernel() throws IOException {
        call("feed --model seen " + LINEAR, Call.plane(folder)).succeeds();
        JsonNode explanation = call("explain --model seen --top 1 --json", write("a,b\n2,1\n"))
                .json()
                .at("/explanations/0");
        double sum = explanation.get("offset").asDouble()
                + explanation.get("remainder").asDouble()
                + explanation.at("/contributions/0/contribution").asDouble();
        assertThat(sum).isCloseTo(5, within(1e-3));
        Path rows = write("a,b\n3,0\n0,4\n");
        assertThat(call("explain --model seen", rows).succeeds().out()).contains("Line 2: 10", "point 5");
        assertThat(call("compare --model seen", rows).succeeds().out())
                .containsIgnoringWhitespaces("line 2 9 0", "line 2 0 5", "line 2 0 90", "is positive semi-definite");
    }

    @Test
    void feedLeavesAnExistingModelsSettingsAlone() throws IOException {
        Path file = Call.plane(folder);
        call("feed --model twice " + LINEAR, file).succeeds();
        call("feed --model twice --budget 32", file).fails(1, "budget", "models update");
        assertThat(call("feed --model twice " + LINEAR, file).succeeds().out()).contains("400 samples");
    }

    @Test
    void anUnknownModelIsNamed() throws IOException {
        call("predict --model nobody", Call.plane(folder)).fails(1, "nobody");
    }
}
