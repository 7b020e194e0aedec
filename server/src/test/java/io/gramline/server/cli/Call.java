package io.gramline.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run of the command line. */
public record Call(int status, String out, String err) {
    /** The words are split at spaces, and the further arguments are not. */
    static Call of(String words, Object... more) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] args = Stream.concat(
                        Stream.of(words.split(" ")), Stream.of(more).map(Object::toString))
                .toArray(String[]::new);
        int status = Gramline.run(new PrintWriter(out, true), new PrintWriter(err, true), args);
        return new Call(status, out.toString(), err.toString());
    }

    public static Path file(Path folder, String header, int rows, IntFunction<String> row) throws IOException {
        return Files.write(
                Files.createTempFile(folder, "rows", ".csv"),
                Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row))
                        .toList());
    }

    /** A file in which y is 3a - 2b + 1. */
    public static Path plane(Path folder) throws IOException {
        return file(folder, "a,b,y", 200, i -> i % 7 + "," + i % 11 + "," + (3 * (i % 7) - 2 * (i % 11) + 1));
    }

    public Call succeeds() {
        assertThat(status).as(err).isZero();
        return this;
    }

    void fails(int expected, String... words) {
        assertThat(status).as(out + err).isEqualTo(expected);
        assertThat(err).contains(words).doesNotContain("Exception");
    }

    JsonNode json() {
        try {
            return new ObjectMapper().readTree(succeeds().out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One column of the CSV that was printed. */
    List<String> column(String name) {
        List<String[]> rows = succeeds()
                .out
                .lines()
                .map(line -> line.replace("\"", "").split(",", -1))
                .toList();
        int place = List.of(rows.get(0)).indexOf(name);
        return rows.stream().skip(1).map(row -> row[place]).toList();
    }

    List<Long> rounded(String name) {
        return column(name).stream()
                .map(cell -> cell.isEmpty() ? null : Math.round(Double.parseDouble(cell)))
                .toList();
    }
}
