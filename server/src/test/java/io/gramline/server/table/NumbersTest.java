package io.gramline.server.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;

class NumbersTest {
    private static final List<String> LOCALES = List.of("en-US", "de-DE", "fr-FR", "de-CH", "sv-SE", "en-IN");

    @Property(seed = "1")
    void readsEveryDoubleBackExactly(@ForAll long bits) {
        double value = Double.longBitsToDouble(bits * 0x9E3779B97F4A7C15L);
        assertThat(DecimalMark.POINT.parse(Double.toString(value)))
                .isEqualTo(Double.valueOf(Double.isFinite(value) ? value : Double.NaN));
    }

    @Property(seed = "2", tries = 200)
    void readsAmountsAsEachLocaleWritesThem(
            @ForAll @LongRange(min = -99_999_999_999L, max = 99_999_999_999L) long cents,
            @ForAll @IntRange(max = 5) int locale) {
        NumberFormat format = NumberFormat.getInstance(Locale.forLanguageTag(LOCALES.get(locale)));
        format.setMinimumFractionDigits(2);
        assertThat(Reading.of("x;y\n" + format.format(cents / 100.0) + ";1\n").column("x"))
                .containsExactly(cents / 100.0);
    }

    @Property(seed = "3", tries = 500)
    void anyTextIsReadOrRefusedWithAMessage(
            @ForAll
                    @StringLength(max = 40)
                    @Chars({'1', '0', 'a', 'e', '.', ',', ',', ';', '"', '\n', '\n', '-', '/', ':', ' ', '{', '}'})
                    String text) {
        for (String start : List.of("", "x,y\n1,2\n", "{\"x\":1,\"y\":2}\n")) {
            try {
                assertThat(Reading.of(start + text).layout().targets()).hasSize(1);
            } catch (TableException refusal) {
                assertThat(refusal).message().isNotBlank();
            }
        }
    }

    @Example
    void namesTheLineTheColumnAndTheOptionWhenTheMarkIsOpen() {
        String text = "x;y\n7;1\n1.234;2\n";
        assertThatThrownBy(() -> Reading.of(text)).hasMessageContainingAll("line 3", "column \"x\"", "--decimal");
        assertThat(Reading.of(text, marked(DecimalMark.COMMA)).column("x")).containsExactly(7.0, 1234.0);
        assertThat(Reading.of(text, marked(DecimalMark.POINT)).column("x")).containsExactly(7.0, 1.234);
    }

    private static ReadOptions marked(DecimalMark mark) {
        return new ReadOptions(ReadOptions.DEFAULTS.encoding(), null, null, mark, null);
    }

    @Example
    void takesTheMarkFromOtherColumnsOrTheSeparator() {
        assertThat(Reading.of("x;y\n1.234;2,5\n").column("x")).containsExactly(1234.0);
        assertThat(Reading.of("x,y\n1.234,2\n").column("x")).containsExactly(1.234);
    }

    @Example
    void aStrayWordIsMissingAndNamed() {
        Reading reading = Reading.of("x,z,y\n1,1,1\nbroken,1,2\nNA,1,3\n5k,1,4\n" + "2,1,5\n".repeat(100));
        assertThat(reading.column("x")).startsWith(1.0, null, null, null, 2.0);
        assertThat(reading.notes()).hasSize(2).first().asString().contains("line 3", "\"x\"", "broken");
    }

    @Example
    void manyGapsSpeltAsAWordLeaveAMeasurementANumber() {
        String rows = IntStream.range(0, 90)
                .mapToObj(i -> (i % 3 == 0 ? i + ".5" : "unknown") + ",1,1\n")
                .collect(Collectors.joining());
        assertThat(Reading.of("x,z,y\n" + rows).column("x")).startsWith(0.5, null, null, 3.5);
    }

    @Example
    void wordsForGapsAndACurrencyOnSomeCellsLeaveAColumnNumbers() {
        assertThat(Reading.of("x,z,y\n" + "None,1,1\n$2,1,1\ninf,1,1\n3,1,1\n".repeat(5))
                        .column("x"))
                .startsWith(null, 2.0, null, 3.0);
    }

    @Example
    void severalUnitsAreNamedAsTheCause() {
        String rows = IntStream.range(0, 60)
                .mapToObj(i -> i + (i % 2 == 0 ? " g" : " kg") + ",1\n")
                .collect(Collectors.joining());
        assertThat(Reading.of("weight,y\n" + rows).notes())
                .singleElement()
                .asString()
                .contains("several units", "weight");
        assertThatThrownBy(() -> Reading.of(
                        "weight,y\n" + rows, new ColumnChoices(List.of("weight"), null, List.of(), List.of())))
                .hasMessageContaining("several units");
    }

    @Example
    void aBareNumberAmongPercentagesIsNamedAndNotGuessed() {
        Reading one = Reading.of("share,z,y\n5%,1,1\n0.9,1,1\n0,1,1\n7%,1,1\n8%,1,1\n");
        assertThat(one.column("share")).containsExactly(5.0, null, 0.0, 7.0, 8.0);
        assertThat(one.notes()).singleElement().asString().contains("line 3", "0.9", "no number in %");
        for (String rows : List.of("5%,1\n0.9,1\n6%,1\n", "5%,1\n0.9,1\n0.8,1\n")) {
            assertThat(Reading.of("share,y\n" + rows.repeat(5)).notes())
                    .singleElement()
                    .asString()
                    .contains("several units", "share");
        }
    }

    @Example
    void codesAmongWordsAreCategories() {
        assertThat(Reading.of("doors,y\n" + "2,1\n4,1\nmore,1\n".repeat(5)).column("doors"))
                .startsWith("2", "4", "more");
    }
}
