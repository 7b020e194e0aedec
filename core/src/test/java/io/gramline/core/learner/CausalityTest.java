package io.gramline.core.learner;

import static io.gramline.core.learner.Streams.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.codec.LearnerCodec;
import io.gramline.core.model.Model;
import io.gramline.core.model.Prediction;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Policy;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An evaluation, a live learner and a restored one all make the same predictions, from earlier samples alone. */
class CausalityTest {
    static Stream<Arguments> streams() {
        return Stream.of(
                Arguments.of(small().build(), Streams.hourly(900)),
                Arguments.of(small().build(), Streams.colours(600)),
                Arguments.of(
                        small().build(),
                        Streams.waves(700, (i, x, y) -> Streams.sample(x, Math.exp(i < 400 ? y : -y)))),
                Arguments.of(small().policy(Policy.WINDOW).build(), Streams.waves(400)),
                Arguments.of(small().policy(Policy.PRUNE).build(), Streams.waves(400)),
                Arguments.of(
                        small().scaling(Scaling.NONE)
                                .halfLife(Settings.NO_FORGETTING)
                                .build(),
                        Streams.waves(400)));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("streams")
    void anEvaluationIsStrictlyPredictingAndThenLearning(Settings settings, List<Sample> samples) {
        List<Prediction> forecasts = Streams.forecasts(settings, samples);
        Learner learner = new Learner(settings);
        learner.learn(samples.get(0));
        assertThat(forecasts.get(0).isKnown()).isFalse();
        for (int i = 1; i < samples.size(); i++) {
            Model model = learner.model();
            assertThat(model.report().supportPoints()).isLessThanOrEqualTo(settings.budget());
            assertThat(model.predict(samples.get(i).row()).values())
                    .as("row %d", i)
                    .containsExactly(forecasts.get(i).values(), within(1e-5));
            learner.learn(samples.get(i));
        }
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("streams")
    void changingALabelChangesNoPredictionAtOrBeforeItsRow(Settings settings, List<Sample> samples) {
        List<Prediction> forecasts = Streams.forecasts(settings, samples);
        // A later label can make the inverse's guard work a block again, with other rounding errors.
        double rounding = settings.policy() == Policy.ABSORB && settings.scaling() == Scaling.AUTO ? 0 : 1e-6;
        for (int row : new int[] {1, 31, 127, 271, 300}) {
            List<Sample> changed = new ArrayList<>(samples.subList(0, row + 40));
            changed.set(
                    row,
                    new Sample(
                            samples.get(row).row(),
                            samples.get(row).label().isNumeric() ? Label.of(-3) : Label.of("purple")));
            List<Prediction> after = Streams.forecasts(settings, changed);
            for (int i = 0; i <= row; i++) {
                assertThat(after.get(i).values())
                        .containsExactly(forecasts.get(i).values(), within(rounding));
            }
            assertThat(after.get(row + 1).values())
                    .isNotEqualTo(forecasts.get(row + 1).values());
        }
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("streams")
    void predictingRestoringAndASlowWorkerChangeNothing(Settings settings, List<Sample> samples) {
        ArrayDeque<Runnable> queued = new ArrayDeque<>();
        Learner learner = new Learner(settings, queued::add);
        int waits = 0;
        for (int i = 0; i < samples.size(); i++) {
            if (i % 37 == 0) {
                learner.close();
                learner = LearnerCodec.read(LearnerCodec.write(learner), queued::add);
            }
            for (; !learner.isReady(); waits++) {
                queued.remove().run();
            }
            learner.learn(samples.get(i));
            learner.model().predict(samples.get(i).row());
            assertThat(learner.uncertainty().isPresent())
                    .isEqualTo(samples.get(i).label().isNumeric());
        }
        assertThat(waits).isPositive();
        assertThat(LearnerCodec.write(learner)).isEqualTo(LearnerCodec.write(Streams.learn(settings, samples)));
    }

    @Test
    void aRefusedSampleChangesNothing() {
        Learner learner = Streams.learn(small().build(), Streams.waves(100));
        byte[] before = LearnerCodec.write(learner);
        Map<Sample, String> refused = Map.of(
                Streams.sample(new double[3], 1),
                "the vector has 3 values, but the model has 2 features",
                Streams.sample(new double[] {1, Double.NEGATIVE_INFINITY}, 1),
                "feature 'x2' is infinite",
                new Sample(Row.of(Map.of("new", 1)), Label.of("cat")),
                "the label is 'cat', but this model predicts numbers",
                new Sample(Row.of(Map.of("new", 1)), Label.of(1, 2)),
                "the label has 2 values, but the model has 1 output",
                new Sample(Row.of(Map.of("new", "x".repeat(2000))), Label.of(1)),
                "too many characters in feature 'new'",
                new Sample(Row.of(Map.of()), Label.of(1)),
                "the row has no features");
        refused.forEach((sample, reason) -> {
            assertThatThrownBy(() -> learner.model().check(sample)).hasMessageContaining(reason);
            assertThatThrownBy(() -> learner.learn(sample))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining(reason);
        });
        assertThat(LearnerCodec.write(learner)).isEqualTo(before);
    }

    @Test
    void aLabelDelayCostsAccuracyOnlyWhereOrderMatters() {
        ToDoubleFunction<List<Sample>> cost = samples -> {
            Evaluation delayed = new Evaluation(small().build(), 500, 12, prediction -> {});
            samples.forEach(delayed::add);
            return delayed.finish().scores().rmse().orElseThrow() / Streams.rmse(small().build(), samples, 500);
        };
        assertThat(cost.applyAsDouble(Streams.waves(1000))).isBetween(0.98, 1.05);
        assertThat(cost.applyAsDouble(Streams.hourly(1000))).isGreaterThan(1.5);
    }
}
