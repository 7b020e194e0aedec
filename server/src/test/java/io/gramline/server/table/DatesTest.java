package io.gramline.server.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
    /** Saturday 13 January 2024. */
    private static final double DAY = 19_735;

    private static Map<String, Object> read(String cell) {
        return Reading.of("t;y\n" + cell + ";1\n").rows().get(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-01-13 18:00",
                "2024-01-13T18:00:00",
                "2024-01-13T18:00:00.000Z",
                "2024-01-13 18:00:00+00",
                "2024-01-13 18:00:00 UTC",
                "2024/1/13 18:00",
                "13/01/2024 18:00",
                "1/13/24 6:00 PM",
                "13.01.2024 18:00",
                "13 Jan 2024 18:00",
                "January 13, 2024 6:00pm",
                "13-JAN-24 18:00",
                "Sat, 13 Jan 2024 18:00:00 GMT"
            })
    void everySpellingGivesTheSameFeatures(String cell) {
        Map<String, Object> row = read(cell);
        assertThat(row)
                .containsEntry("t:days", DAY + 0.75)
                .containsEntry("t:weekend", 1.0)
                .containsEntry("t:day_sin", -1.0);
        assertThat((double) row.get("t:week_cos")).isCloseTo(Math.cos(2 * Math.PI * 5 / 7), within(1e-12));
        assertThat((double) row.get("t:year_sin")).isCloseTo(Math.sin(2 * Math.PI * 12 / 366), within(1e-12));
    }

    @Test
    void anOffsetMovesTheTrendButNotTheClock() {
        assertThat(read("2024-01-13T18:00+06:00"))
                .containsEntry("t:days", DAY + 0.5)
                .containsEntry("t:day_sin", -1.0);
    }

    @Test
    void aDateOrATimeAloneGivesOnlyItsOwnFeatures() {
        assertThat(read("2024-01-13")).containsEntry("t:days", DAY).doesNotContainKey("t:day_sin");
        assertThat(read("06:00"))
                .containsOnlyKeys("t:day_sin", "t:day_cos", "label")
                .containsEntry("t:day_sin", 1.0);
    }

    @Test
    void aLaterRowSettlesTheOrder() {
        assertThat(Reading.of("t,y\n12/01/2024,1\n13/01/2024,2\n").column("t:days"))
                .containsExactly(DAY - 1, DAY);
    }

    @Test
    void namesTheLineTheColumnAndTheOptionWhenNothingDoes() {
        String text = "t,y\n01/01/2024,1\n12/01/2024,2\n";
        assertThatThrownBy(() -> Reading.of(text)).hasMessageContainingAll("line 3", "column \"t\"", "--date-order");
        ReadOptions dayFirst = new ReadOptions(ReadOptions.DEFAULTS.encoding(), null, null, null, DateOrder.DMY);
        assertThat(Reading.of(text, dayFirst).column("t:days")).endsWith(DAY - 1);
    }

    @Test
    void numbersAreDatesOnlyUnderANameThatSaysSo() {
        assertThat(Reading.of("Order date,validated,y\n45304.75,45304,1\n20240113,45304,2\n")
                        .column("Order date:days"))
                .containsExactly(DAY + 0.75, DAY);
        assertThat(read("45304")).containsEntry("t", 45_304.0);
        assertThat(Reading.of("t,y\n2024-01-01,1\n").then("t\n45304\n", false).column("t:days"))
                .containsExactly(DAY);
    }

    @Test
    void versionNumbersAreNoDates() {
        assertThat(read("1.2.10")).containsEntry("t", "1.2.10");
    }
}
