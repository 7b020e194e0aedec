package io.gramline.server.cli;

import static io.gramline.server.cli.LiveServer.LINEAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvaluateTest {
    @TempDir
    Path folder;

    private static Call evaluate(Path file, Object... options) {
        Object[] args = IntStream.rangeClosed(0, options.length)
                .mapToObj(i -> i == 0 ? file : options[i - 1])
                .toArray();
        return Call.of("evaluate --json " + LINEAR, args);
    }

    private static Call read(Path csv) throws IOException {
        return new Call(0, Files.readString(csv), "");
    }

    @Test
    void theScoresAreThoseOfThePredictionsAfterTheSkippedRows() throws IOException {
        Path out = folder.resolve("out.csv");
        JsonNode result = evaluate(
                        Call.file(folder, "x,y", 100, i -> i + "," + i * i % 17), "--skip", 20, "--predictions", out)
                .json();
        List<String> predictions = read(out).column("prediction");
        double squares = IntStream.range(20, 100)
                .mapToDouble(i -> Math.pow(Double.parseDouble(predictions.get(i)) - i * i % 17, 2))
                .sum();
        assertThat(result.get("rmse").asDouble()).isCloseTo(Math.sqrt(squares / 80), within(1e-9));
        assertThat(result.fieldNames())
                .toIterable()
                .containsExactly("rows", "rejected", "supportPoints", "rowsPerSecond", "rmse", "mae", "r2", "coverage");
    }

    @Test
    void keysLearnApartAndPredictionsStayInStepWithRejectedRows() throws IOException {
        Path file = Call.file(
                folder,
                "shop,x,y",
                300,
                i -> i == 150 ? "a,1,oops" : (i % 3 == 0 ? "a," + i + "," + 2 * i : "b," + i + "," + -i));
        Path out = folder.resolve("out.csv");
        Call call = evaluate(file, "--key-column", "shop", "--predictions", out);
        assertThat(call.json().get("rejected").asInt()).isOne();
        assertThat(call.err()).contains("line 152");
        assertThat(read(out).rounded("prediction"))
                .hasSize(300)
                .containsSequence(-149L, null, -151L, -152L, 306L)
                .endsWith(594L, -298L, -299L);
    }

    @Test
    void aDelayedLabelHelpsOnlyLaterRows() throws IOException {
        Path out = folder.resolve("out.csv");
        evaluate(Call.plane(folder), "--label-delay", 5, "--predictions", out).succeeds();
        assertThat(read(out).column("prediction").lastIndexOf("")).isEqualTo(5);
    }

    @Test
    void wordsAreClassified() throws IOException {
        JsonNode result = evaluate(
                        Call.file(folder, "x,kind", 100, i -> i % 2 == 0 ? "-1,cold" : "1,warm"), "--skip", 10)
                .json();
        assertThat(result.get("errorRate").asDouble()).isZero();
    }

    @Test
    void neverWritesOverItsInput() throws IOException {
        Path file = Call.plane(folder);
        evaluate(file, "--predictions", file).fails(2, "being read");
        assertThat(Files.readAllLines(file)).hasSize(201);
    }

    @Test
    void aWrongCallExitsWithTwoAndAnyOtherFailureWithOne() throws IOException {
        Path file = Call.plane(folder);
        Call.of("evaluate --kernel gauss", file).fails(2, "--kernel", "rbf, laplacian");
        Call.of("evaluate --budget 1", file).fails(2, "budget");
        Call.of("evaluate --half-life 100 --policy window", file).fails(2, "absorb");
        Call.of("evalute").fails(2, "gramline evaluate");
        Call.of("models").fails(2, "Usage");
        Call.of("serve --grpc-port 70000").fails(2, "65535");
        Call.of("evaluate", folder.resolve("absent.csv")).fails(1, "absent.csv", "no such file");
        evaluate(file, "--skip", 200).fails(1, "leaves none");
    }
}
