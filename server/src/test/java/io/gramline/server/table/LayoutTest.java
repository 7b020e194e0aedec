package io.gramline.server.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gramline.v1.ModelSettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LayoutTest {
    private final Reading first =
            Reading.of("""
            id,store,day,size,unit_price,units,remark
            1,007,13/01/2024,S,2.5,10,
            2,008,14/01/2024,42,3.5,20,
            3,007,15/01/2024,XL,4.5,30,
            """, new ColumnChoices(List.of("UNITS"), "store", List.of("id"), List.of()));

    @Test
    void aLaterFileIsReadAsTheFirstWas() {
        Reading later = first.then("Unit Price,SIZE,Day,Store,ID,Remark\n9,42,01/02/2024,007,4,late\n", false);
        assertThat(later.rows().get(0))
                .containsAllEntriesOf(
                        Map.of("unit_price", 9.0, "size", "42", "day:days", 19_754.0, "key", "007", "remark", "late"))
                .doesNotContainKeys("id", "ID", "label");
        assertThat(later.notes()).isEmpty();
    }

    @Test
    void aLaterFileKeepsTheTargetWhereverItStands() {
        Reading later = first.then("units,store,unit_price,rain\n5,9,1.5,2\n", true);
        assertThat(later.rows()).containsExactly(Map.of("label", 5.0, "key", "9", "unit_price", 1.5, "rain", 2.0));
        assertThat(later.notes()).anyMatch(note -> note.endsWith("new to the model: rain"));
    }

    @Test
    void predictionLeavesOutTheTargetAndSaysWhatIsMissingOrUnused() {
        Reading later = first.then("store,size,unit_price,units,rain\n9,S,n/k,5,2\n", false);
        assertThat(later.rows()).containsExactly(Map.of("key", "9", "size", "S"));
        assertThat(String.join("\n", later.notes()))
                .contains("missing: day", "not use these columns: rain", "\"n/k\" is no number");
    }

    @Test
    void aFileForAnotherModelIsRefused() {
        assertThatThrownBy(() -> first.then("a,b\n1,2\n", false)).hasMessageContainingAll("unit_price", "a, b");
    }

    @Test
    void severalTargetsMakeAListInTheOrderGiven() {
        ColumnChoices two = new ColumnChoices(List.of("c", "a"), null, List.of(), List.of("b"));
        assertThat(Reading.of("a,b,c\n1,2,3\n", two).rows())
                .containsExactly(Map.of("b", "2", "label", List.of(3.0, 1.0)));
    }

    @Test
    void wordsAndBooleansAreClasses() {
        assertThat(Reading.of("x,y\n1,cat\n2,dog\n").layout().isClassification())
                .isTrue();
        assertThat(Reading.of("x,y\n1,TRUE\n2,False\n").column("label")).containsExactly("true", "false");
    }

    @Test
    void anUnknownColumnNameListsTheRealOnes() {
        assertThatThrownBy(() -> Reading.of("x,y\n1,2\n", new ColumnChoices(List.of("z"), null, List.of(), List.of())))
                .hasMessageContainingAll("\"z\"", "--target", "x, y");
    }

    @Test
    void aNewerLayoutIsRefused() {
        assertThatThrownBy(() -> Layout.of(ModelSettings.newBuilder()
                        .putMetadata("file.version", "2")
                        .build()))
                .hasMessageContaining("newer Gramline");
    }
}
