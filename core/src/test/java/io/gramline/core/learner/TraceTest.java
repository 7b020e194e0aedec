package io.gramline.core.learner;

import static io.gramline.core.learner.Streams.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.codec.LearnerCodec;
import io.gramline.core.codec.ModelCodec;
import io.gramline.core.model.ErrorTrace;
import io.gramline.core.model.Interval;
import io.gramline.core.model.Outcome;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Progress;
import io.gramline.core.model.Scoreboard;
import io.gramline.core.sample.Sample;
import java.util.List;
import org.junit.jupiter.api.Test;

class TraceTest {
    private static final int COUNT = 6001, TURN = 4000;
    private static final List<Sample> SAMPLES = Streams.waves(COUNT, (i, x, y) -> Streams.sample(x, i < TURN ? y : -y));
    private static final List<Prediction> FORECASTS = Streams.forecasts(small().build(), SAMPLES);
    private static final Progress PROGRESS =
            Streams.learn(small().build(), SAMPLES).model().progress();

    @Test
    void spansCoverEverySampleAndHoldTheirErrors() {
        List<ErrorTrace.Span> spans = PROGRESS.scoreboard().trace().spans();
        assertThat(spans).hasSize(60);
        long next = 2;
        for (ErrorTrace.Span span : spans) {
            assertThat(span.first()).isEqualTo(next);
            assertThat(Math.sqrt(span.model()))
                    .isCloseTo(
                            Streams.scores(FORECASTS, SAMPLES, (int) span.first() - 1, (int) span.last())
                                    .rmse()
                                    .orElseThrow(),
                            within(1e-9));
            next = span.last() + 1;
        }
        assertThat(next).isEqualTo(COUNT + 1);
        assertThat(spans.get(10).baseline())
                .isCloseTo(
                        Math.pow(
                                PROGRESS.scoreboard()
                                        .overall()
                                        .baseline()
                                        .rmse()
                                        .orElseThrow(),
                                2),
                        within(0.25));
    }

    @Test
    void driftAndRetuningAreMarked() {
        ErrorTrace trace = PROGRESS.scoreboard().trace();
        assertThat(trace.drifts()).endsWith(PROGRESS.lastDriftAt()).anyMatch(at -> at > TURN && at < TURN + 100);
        assertThat(trace.retunings()).isSorted().endsWith(PROGRESS.lastRetunedAt());
    }

    @Test
    void theLatestOutcomesAreTheLatestForecasts() {
        List<Outcome> latest = PROGRESS.scoreboard().latest();
        assertThat(latest).hasSize(48);
        for (int i = 0; i < latest.size(); i++) {
            int index = COUNT - latest.size() + i;
            Interval interval = FORECASTS.get(index).intervals().get(0);
            assertThat(latest.get(i))
                    .isEqualTo(new Outcome(
                            index + 1,
                            SAMPLES.get(index).label().numbers()[0],
                            FORECASTS.get(index).value(),
                            interval.lower(),
                            interval.upper()));
        }
    }

    @Test
    void aClassifierTracesItsMistakes() {
        Scoreboard board = Streams.learn(small().build(), Streams.colours(40))
                .model()
                .progress()
                .scoreboard();
        double mistakes = board.trace().spans().stream()
                .mapToDouble(span -> span.model() * (span.last() - span.first() + 1))
                .sum();
        assertThat(board.latest()).hasSize(39);
        assertThat(board.latest().stream().filter(outcome -> outcome.label() != outcome.predicted()))
                .hasSize((int) Math.round(mistakes));
        assertThat(mistakes / 39).isCloseTo(board.overall().model().errorRate().orElseThrow(), within(1e-9));
    }

    @Test
    void theTraceSurvivesACheckpointAndASnapshot() {
        Learner restored = LearnerCodec.read(
                LearnerCodec.write(Streams.learn(small().build(), SAMPLES.subList(0, 4321))), Runnable::run);
        SAMPLES.subList(4321, COUNT).forEach(restored::learn);
        assertThat(ModelCodec.read(ModelCodec.write(restored.model()))
                        .progress()
                        .scoreboard()
                        .toNumbers())
                .containsExactlyElementsOf(PROGRESS.scoreboard().toNumbers());
    }
}
