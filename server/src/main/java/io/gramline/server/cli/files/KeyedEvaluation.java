package io.gramline.server.cli.files;

import io.gramline.core.learner.Evaluation;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.ScoreKeeper;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Settings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Test-then-train with a learner for each key, whose predictions are put back into the file's order. */
final class KeyedEvaluation {
    /** A rare key's open block holds up the rows behind it; this bounds how many. */
    private static final int MOST_WAITING = 50_000;

    private final Settings settings;
    private final long skip;
    private final int labelDelay;
    private final Consumer<Prediction> inFileOrder;
    private final Map<String, Stream> streams = new HashMap<>();
    private final Deque<Slot> waiting = new ArrayDeque<>();
    private final ScoreKeeper scores = new ScoreKeeper();
    private long delivered;

    /** One key's learner, and the predictions that it has made but that are not yet due. */
    private record Stream(Evaluation evaluation, Deque<Prediction> made) {}

    /** Both are null for a rejected row. */
    private record Slot(@Nullable Stream stream, @Nullable Label label) {}

    KeyedEvaluation(Settings settings, long skip, int labelDelay, Consumer<Prediction> inFileOrder) {
        this.settings = settings;
        this.skip = skip;
        this.labelDelay = labelDelay;
        this.inFileOrder = inFileOrder;
    }

    /** Throws as {@link Evaluation#add} does, and the row then has no place in the order. */
    void add(String key, Sample sample) {
        Stream stream = streams.computeIfAbsent(key, unused -> newStream());
        stream.evaluation().add(sample);
        enqueue(new Slot(stream, sample.label()));
    }

    /** Gives a rejected row its place in the order. */
    void addGap() {
        enqueue(new Slot(null, null));
    }

    private Stream newStream() {
        Deque<Prediction> made = new ArrayDeque<>();
        return new Stream(new Evaluation(settings, 0, labelDelay, made::add), made);
    }

    private void enqueue(Slot slot) {
        waiting.add(slot);
        deliver(MOST_WAITING);
    }

    private void deliver(int mostWaiting) {
        while (!waiting.isEmpty()) {
            Stream stream = waiting.element().stream();
            if (stream != null && stream.made().isEmpty()) {
                if (waiting.size() <= mostWaiting) {
                    return;
                }
                stream.evaluation().flush();
            }
            Label label = waiting.remove().label();
            Prediction prediction =
                    stream == null ? Prediction.UNKNOWN : stream.made().remove();
            if (label != null && ++delivered > skip) {
                scores.add(prediction, label);
            }
            inFileOrder.accept(prediction);
        }
    }

    /** Support points are summed over the keys. */
    Evaluation.Result finish() {
        deliver(0);
        int supportPoints = streams.values().stream()
                .mapToInt(stream -> stream.evaluation().finish().supportPoints())
                .sum();
        return new Evaluation.Result(delivered, supportPoints, scores.scores());
    }
}
