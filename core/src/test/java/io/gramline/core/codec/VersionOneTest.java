package io.gramline.core.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.learner.Learner;
import io.gramline.core.model.Prediction;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These bytes were written by the first release, and every later one must read them. Never regenerate them. */
class VersionOneTest {
    private static final Row ROW = Row.of(Map.of("x", 0.5, "city", "Lima", "hour", 22));
    private static final double NUMBER = 0.5264579588, PROBABILITY = 0.9979940212;

    private static byte[] fixture(String name) throws IOException {
        try (InputStream in = VersionOneTest.class.getResourceAsStream("/version-1/" + name)) {
            return in.readAllBytes();
        }
    }

    @Test
    void modelsPredictAsTheyDid() throws IOException {
        Prediction number = ModelCodec.read(fixture("absorb.model"))
                .predict(ROW, UncertaintyCodec.read(fixture("absorb.uncertainty")), 0.9);
        assertThat(number.value()).isCloseTo(NUMBER, within(1e-7));
        assertThat(number.intervals().get(0).upper()).isCloseTo(0.5637821878, within(1e-5));
        assertThat(ModelCodec.read(fixture("window.model"))
                        .predict(ROW)
                        .probabilities()
                        .get("low"))
                .isCloseTo(PROBABILITY, within(1e-7));
    }

    @ParameterizedTest
    @CsvSource({"absorb, 1030, " + NUMBER + ", 0.5", "window, 520, " + PROBABILITY + ", low"})
    void learnersPredictAsTheyDidAndFinishTheirRound(String policy, long samples, double value, String label)
            throws IOException {
        Learner learner = LearnerCodec.read(fixture(policy + ".learner"), Runnable::run);
        assertThat(learner.samplesLearned()).isEqualTo(samples);
        assertThat(learner.model().predict(ROW).value()).isCloseTo(value, within(1e-7));

        long rounds = learner.tuningRounds();
        IntStream.range(0, 60).forEach(i -> learner.learn(new Sample(ROW, Label.of(label))));
        assertThat(learner.tuningRounds()).isGreaterThan(rounds);
    }
}
