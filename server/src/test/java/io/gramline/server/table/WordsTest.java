package io.gramline.server.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.v1.FeatureInfo;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Task;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
    private static final String CLEAN = "Oslo,yes\nLima,no\n".repeat(5);

    @ParameterizedTest
    @ValueSource(strings = {"OSLO,Yes", "oslo,YES", "Oslo.,yes.", "Ｏｓｌｏ,ｙｅｓ"})
    void aSlipIsReadAsTheUsualSpellingWhereverItStands(String slip) {
        Reading early = Reading.of("city,sold\n" + slip + "\n" + CLEAN);
        assertThat(early.rows())
                .isEqualTo(Reading.of("city,sold\nOslo,yes\n" + CLEAN).rows());
        assertThat(String.join("\n", early.notes())).contains("line 2", "read as \"Oslo\"", "read as \"yes\"");

        Reading late = Reading.of("city,sold\n" + CLEAN.repeat(200) + slip + "\n");
        assertThat(late.rows()).last().isEqualTo(early.rows().get(0));
    }

    @Test
    void spellingsThatAreBothCommonStayApart() {
        Reading reading = Reading.of("x,letter\n" + "1,a\n2,A\n3,a\n".repeat(4));
        assertThat(reading.column("label")).startsWith("a", "A", "a");
        assertThat(reading.notes()).singleElement().asString().contains("stays as typed", "A, a");
    }

    @Test
    void signsAndGapsAreNoSlips() {
        Reading reading = Reading.of("grade,y\n" + "A,1\n".repeat(9) + "A-,2\nA+,3\n");
        assertThat(reading.column("grade")).endsWith("A", "A-", "A+");
        assertThat(reading.notes()).isEmpty();
    }

    @Test
    void categoricalColumnsAndKeysStayAsTyped() {
        String file = "city,store,sold\n" + "Oslo,s,yes\n".repeat(9) + "OSLO,S,YES\n";
        Reading reading = Reading.of(file, new ColumnChoices(List.of(), "store", List.of(), List.of("city", "sold")));
        assertThat(reading.rows().get(9).values()).containsExactlyInAnyOrder("OSLO", "S", "YES");
        assertThat(reading.then(file, true).rows()).isEqualTo(reading.rows());
        assertThat(reading.notes()).isEmpty();
    }

    @Test
    void aLaterFileTakesTheModelsSpelling() {
        Layout model = Layout.of(ModelInfo.newBuilder()
                .setSettings(ModelSettings.newBuilder().addTargets("sold").setTask(Task.TASK_CLASSIFICATION))
                .addAllClasses(List.of("yes", "no"))
                .addFeatures(FeatureInfo.newBuilder().setName("city").addAllCategories(List.of("Oslo", "m", "M")))
                .build());
        byte[] file = ("city,sold\n" + "OSLO,YES\nm,NO\n".repeat(9) + "M,NO\n").getBytes(UTF_8);

        Reading fed = Reading.read(file, ReadOptions.DEFAULTS, model, ColumnChoices.NONE, true);
        assertThat(fed.column("city")).containsOnly("Oslo", "m", "M");
        assertThat(fed.column("label")).containsOnly("yes", "no");
        assertThat(Reading.read(file, ReadOptions.DEFAULTS, model, ColumnChoices.NONE, false)
                        .column("city"))
                .isEqualTo(fed.column("city"));
    }
}
