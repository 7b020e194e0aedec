package io.gramline.server.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Named.named;

import com.google.common.collect.Iterators;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SavedFormsTest {
    private static final String HEADER = "city,temp,price,sales\n";
    private static final String ROWS = "Oslo,-1.5,1200.25,10\nSão Paulo,21,999.5,20.5\nOslo,3.25,15000,30\n";
    private static final String CLEAN = HEADER + ROWS;
    private static final List<Map<String, Object>> EXPECTED = List.of(
            Map.of("city", "Oslo", "temp", -1.5, "price", 1200.25, "label", 10.0),
            Map.of("city", "São Paulo", "temp", 21.0, "price", 999.5, "label", 20.5),
            Map.of("city", "Oslo", "temp", 3.25, "price", 15000.0, "label", 30.0));

    static Stream<Named<String>> forms() {
        String european = CLEAN.replace(',', ';').replace('.', ',');
        return Stream.of(
                named("clean", CLEAN),
                named("BOM", "\uFEFF" + CLEAN),
                named("CRLF", CLEAN.replace("\n", "\r\n")),
                named("CR", CLEAN.replace('\n', '\r')),
                named("no last line end", CLEAN.strip()),
                named("tabs", CLEAN.replace(',', '\t')),
                named("pipes", CLEAN.replace(',', '|')),
                named("semicolons", CLEAN.replace(',', ';')),
                named("decimal commas", european),
                named("thousands points", european.replace("1200", "1.200").replace("15000", "15.000")),
                named("thousands spaces", european.replace("1200", "1\u00A0200").replace("15000", "15 000")),
                named(
                        "thousands commas",
                        CLEAN.replace("1200.25", "\"1,200.25\"").replace("15000", "\"15,000\"")),
                named("currency", CLEAN.replaceAll("(1200.25|999.5|15000)", "\\$$1")),
                named("units", CLEAN.replaceAll(",(-1.5|21|3.25),", ",$1 °C,")),
                named("brackets", CLEAN.replace("-1.5", "(1.5)")),
                named("typographic minus", CLEAN.replace('-', '−')),
                named("separator line", "sep=;\n" + european),
                named("all quoted", CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
                named("spaces before quotes", CLEAN.replaceAll(",([^,\n]+)", ", \"$1\"")),
                named("empty rows", HEADER + "\n ,,,\n" + ROWS + "   \n,,,\n"),
                named("trailing empty columns", CLEAN.replace("\n", ",,\n")),
                named("title", "Sales, by city\n\n" + CLEAN),
                named("padded title", "Sales,,,\nExported,2024-05-01,,\n,,,\n" + CLEAN),
                named("group names", ",weather,shop,shop\n" + CLEAN),
                named("units row", HEADER + ",°C,EUR,pieces\n" + ROWS),
                named("joined files", CLEAN.replace("São", HEADER + "São")),
                named("code fence", "```csv\n" + CLEAN + "```\n"),
                named("row names", "," + CLEAN.strip().replace("\n", "\n7,")),
                named("separate accents", CLEAN.replace("ã", "a\u0303")),
                named("JSON Lines", """
                        {"city": "Oslo", "temp": -1.5, "price": 1200.25, "sales": 10}

                        {"sales": 20.5, "city": "S\\u00e3o Paulo", "temp": "21", "price": 999.5}
                        {"city": "Oslo", "temp": 3.25, "price": 1.5e4, "sales": 30, "note": null}
                        """));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void readsAsTheCleanFileDoes(String text) {
        Reading reading = Reading.of(text);
        assertThat(reading.rows()).isEqualTo(EXPECTED);
        assertThat(reading.rejected()).isEmpty();
    }

    @Test
    void findsTheHeaderOfANarrowTableUnderItsDetails() {
        Reading reading = Reading.of("Report,Sales\nExported,2024-05-01\nRows,3\n\nx,y\n1,2\n3,4\n5,6\n7,8\n9,10\n");
        assertThat(reading.column("x")).containsExactly(1.0, 3.0, 5.0, 7.0, 9.0);
    }

    @Test
    void takesTheFirstLineAsHeaderWhenEveryCellIsAWord() {
        assertThat(Reading.of("colour,kind\nred,apple\n\nyellow,pear\n").column("colour"))
                .containsExactly("red", "yellow");
    }

    @Test
    void keepsAFirstRowThatHasAStrayWord() {
        assertThat(Reading.of("city,x,kind\nOslo,oops,a\nLima,2,b\nOslo,3,a\nLima,4,b\n")
                        .rows())
                .hasSize(4);
    }

    @Test
    void namesTheOptionForAFileWithoutHeader() {
        assertThatThrownBy(() -> Reading.of(ROWS)).hasMessageContainingAll("line 1", "--header-line 0");
        ReadOptions noHeader = new ReadOptions(ReadOptions.DEFAULTS.encoding(), null, 0, null, null);
        assertThat(Reading.of(ROWS, noHeader).column("column2")).containsExactly(-1.5, 21.0, 3.25);
    }

    @Test
    void namesTheLineAndTheOptionForAnotherEncoding() {
        for (Charset encoding : List.of(ISO_8859_1, UTF_16)) {
            assertThatThrownBy(() -> read(encoding, ReadOptions.DEFAULTS))
                    .hasMessageContainingAll(encoding.equals(UTF_16) ? "line 1" : "line 3, column 1", "--encoding");
            assertThat(read(encoding, new ReadOptions(encoding, null, null, null, null))
                            .rows())
                    .isEqualTo(EXPECTED);
        }
    }

    private static Reading read(Charset saved, ReadOptions options) {
        return Reading.read(CLEAN.getBytes(saved), options, Reading.NEW_MODEL, ColumnChoices.NONE, true);
    }

    @Test
    void rejectsBadRowsByTheirLineAndReadsOn() {
        Reading reading = Reading.of(HEADER + "\"Two\nlines\",1,2,3\nOslo,1,2\nOslo,1,2,3,4\nOslo,1,2,NA\n,,NA,4\n"
                + ROWS + "Total,5,6,7\n");
        assertThat(reading.rejected())
                .extracting(
                        FileRow.Rejected::line, rejected -> rejected.reason().split(";", -1)[0])
                .containsExactly(
                        tuple(4L, "it has only 3 of 4 cells"),
                        tuple(5L, "it has 5 cells for 4 columns"),
                        tuple(6L, "the target, column \"sales\", has \"NA\", not a number"),
                        tuple(7L, "every feature is missing"),
                        tuple(11L, "it is a row of totals"));
        assertThat(reading.rows()).hasSize(4).endsWith(EXPECTED.get(2));
    }

    @Test
    void stopsAtAQuoteThatWouldSwallowTheRestOfTheFile() {
        assertThatThrownBy(() -> Reading.of(CLEAN + "Oslo,1,2,\"3\n" + ROWS))
                .hasMessageContainingAll("line 5", "never closed");
    }

    @Test
    void namesRowsThatTwoStrayQuotesJoin() {
        Reading reading = Reading.of(CLEAN + "\"Oslo,1,2,3\nLima,1,2,3\nOslo\",1,2,3\n");
        assertThat(reading.rejected()).singleElement().asString().contains("line=5", "3 lines", "stray quotes");
    }

    @Test
    void refusesWhatIsNoTable() {
        assertThatThrownBy(() -> Reading.of("")).hasMessageContaining("empty");
        assertThatThrownBy(() -> Reading.of(HEADER)).hasMessageContaining("no rows");
        assertThatThrownBy(() -> Reading.of("[\n {\"x\": 1}]")).hasMessageContaining("one object a line");
        assertThatThrownBy(() -> Reading.of("PK\3\4zip")).hasMessageContaining("save it as CSV");
        assertThatThrownBy(() -> Reading.of("x,x,y\n1,2,3\n")).hasMessageContaining("columns 1 and 2");
        assertThatThrownBy(() -> Reading.of("x y\n1 2\n3 4\n")).hasMessageContaining("--separator");
    }

    @Test
    void readsNestedAndLateJsonKeysAndRejectsABrokenLine() {
        Reading reading =
                Reading.of("{\"a\":{\"b\":[1,2]},\"y\":1}\n".repeat(1_500) + "{\"a\":\n{\"late\":\"x\",\"y\":2}\n");
        assertThat(reading.rows())
                .startsWith(Map.of("a.b.0", 1.0, "a.b.1", 2.0, "label", 1.0))
                .endsWith(Map.of("late", "x", "label", 2.0));
        assertThat(reading.rejected()).extracting(FileRow.Rejected::line).containsExactly(1_501L);
    }

    @Test
    void readsAnEndlessStreamOnlyAsFarAsItIsAsked() throws IOException {
        InputStream endless = new SequenceInputStream(Iterators.asEnumeration(Stream.iterate("x,y\n", text -> "1,2\n")
                .map(text -> new ByteArrayInputStream(text.getBytes(ISO_8859_1)))
                .iterator()));
        RowReader rows = RowReader.forLearning(
                Table.open(endless, ReadOptions.DEFAULTS), Reading.NEW_MODEL, ColumnChoices.NONE, note -> {});
        assertThat(Stream.generate(rows::next)
                        .skip(100_000)
                        .findFirst()
                        .orElseThrow()
                        .line())
                .isEqualTo(100_002);
    }
}
