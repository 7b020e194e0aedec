package io.gramline.core.learner;

import io.gramline.core.feature.Layout;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.ScoreKeeper;
import io.gramline.core.model.Scores;
import io.gramline.core.pipeline.Pipeline;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Settings;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;

/** Test-then-train on one stream: each row is predicted from earlier rows alone, exactly as a server would. */
public final class Evaluation {
    /** Rows are those accepted; scores leave out the skipped ones. */
    public record Result(long rows, int supportPoints, Scores scores) {}

    private final Learner learner;
    private final long skip;
    private final int labelDelay;
    private final Consumer<Prediction> inRowOrder;
    private final ScoreKeeper scores = new ScoreKeeper();

    /** Samples whose predictions are still to come, or with a delay those still to be learnt. */
    private final ArrayDeque<Sample> waiting = new ArrayDeque<>();

    private Layout layout;
    private long reported, closed;

    /**
     * Starts an evaluation.
     *
     * @param skip rows that are learnt but not scored
     * @param labelDelay how many later rows are predicted before a row's label is learnt
     * @param inRowOrder gets each accepted row's prediction, up to a block after the row was added
     */
    public Evaluation(Settings settings, long skip, int labelDelay, Consumer<Prediction> inRowOrder) {
        if (skip < 0 || labelDelay < 0) {
            throw new InvalidInputException("the rows to skip and the label delay must be 0 or more");
        }
        this.skip = skip;
        this.labelDelay = labelDelay;
        this.inRowOrder = inRowOrder;
        layout = Layout.of(settings);
        learner = new Learner(settings);
        if (labelDelay == 0) {
            learner.listen(prediction -> reportOnce(++closed, prediction));
        }
    }

    /** Throws {@link InvalidInputException} for a sample that does not fit; that row gets no prediction. */
    public void add(Sample sample) {
        if (labelDelay > 0) {
            addDelayed(sample);
            return;
        }
        waiting.addLast(sample);
        try {
            learner.learn(sample);
        } catch (InvalidInputException refused) {
            waiting.removeLast();
            throw refused;
        }
    }

    private void addDelayed(Sample sample) {
        Layout extended = layout.extendedBy(sample);
        extended.observe(sample);
        layout = extended;
        report(predictNow(sample.row()), sample.label());
        waiting.addLast(sample);
        if (waiting.size() > labelDelay) {
            learner.learn(waiting.removeFirst());
        }
    }

    private Prediction predictNow(Row row) {
        if (learner.samplesLearned() == 0) {
            return Prediction.UNKNOWN;
        }
        try {
            return learner.model()
                    .predict(List.of(row), null, Pipeline.SCORED_LEVEL)
                    .get(0);
        } catch (InvalidInputException allFeaturesAreNew) {
            return Prediction.UNKNOWN;
        }
    }

    private void reportOnce(long number, Prediction prediction) {
        if (number > reported) {
            report(prediction, waiting.removeFirst().label());
        }
    }

    private void report(Prediction prediction, Label label) {
        if (++reported > skip) {
            scores.add(prediction, label);
        }
        inRowOrder.accept(prediction);
    }

    /** Delivers the predictions that are still to come. More rows may follow, and get the same ones as without it. */
    public void flush() {
        if (labelDelay == 0 && !waiting.isEmpty()) {
            long[] number = {closed};
            learner.preview(prediction -> reportOnce(++number[0], prediction));
        }
    }

    public Result finish() {
        flush();
        int supportPoints =
                learner.samplesLearned() == 0 ? 0 : learner.model().report().supportPoints();
        return new Result(reported, supportPoints, scores.scores());
    }
}
