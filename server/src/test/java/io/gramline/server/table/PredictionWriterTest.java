package io.gramline.server.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.v1.Interval;
import io.gramline.v1.Prediction;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class PredictionWriterTest {
    private static String write(List<String> targets, List<String> classes, Prediction... predictions)
            throws IOException {
        StringWriter text = new StringWriter();
        try (PredictionWriter writer = new PredictionWriter(text, targets, classes)) {
            for (Prediction prediction : predictions) {
                writer.write(prediction);
            }
        }
        return text.toString();
    }

    @Test
    void aRowWithoutPredictionKeepsItsLine() throws IOException {
        Prediction two = Prediction.newBuilder().setValue(2).build();
        assertThat(write(List.of(), List.of(), null, two, null)).isEqualTo("prediction\n\"\"\n2.0\n\"\"\n");
        assertThat(write(List.of(), List.of())).isEqualTo("prediction\n");
    }

    @Test
    void laterOutputsAreNamedByTheirTargets() throws IOException {
        Interval interval =
                Interval.newBuilder().setStdDev(1).setLower(0).setUpper(4).build();
        Prediction both = Prediction.newBuilder()
                .setValue(2)
                .addValues(2)
                .addValues(3)
                .addIntervals(interval)
                .addIntervals(interval)
                .build();
        assertThat(write(List.of("a", "b"), List.of(), both))
                .isEqualTo(
                        "prediction,prediction_b,std_dev,lower,upper,std_dev_b,lower_b,upper_b\n2.0,3.0,1.0,0.0,4.0,1.0,0.0,4.0\n");
    }

    @Test
    void aClassNameIsNeverAFormula() throws IOException {
        Prediction formula = Prediction.newBuilder()
                .setLabel("=1+1")
                .setValue(0.75)
                .putProbabilities("-1", 0.25)
                .build();
        assertThat(write(
                        List.of(),
                        List.of("-1"),
                        formula,
                        formula.toBuilder().setLabel("-1").build()))
                .isEqualTo("prediction,probability,probability_-1\n'=1+1,0.75,0.25\n-1,0.75,0.25\n");
    }
}
