package io.gramline.streams.learning;

import io.gramline.core.codec.LearnerCodec;
import io.gramline.core.codec.SampleCodec;
import io.gramline.core.codec.SettingsCodec;
import io.gramline.core.feature.Layout;
import io.gramline.core.learner.Learner;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Settings;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.state.SampleLog;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Segment;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Sample;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A learner at some place in its key's log. Restoring, catching up and revisiting a version all move one along. */
final class Replay {
    private final SampleLog.Reader log;
    private Learner learner;
    private long cursor;
    private boolean rebuilding;

    Replay(KeyState key, Segment from, Executor tuning) {
        log = key.log().reader();
        learner = from.getCheckpointChunks() == 0
                ? new Learner(Settings.DEFAULTS, tuning)
                : LearnerCodec.read(key.readCheckpoint(from), tuning);
        cursor = from.getStart();
    }

    Learner learner() {
        return learner;
    }

    /** The sequence number of the first entry that the learner does not reflect. */
    long cursor() {
        return cursor;
    }

    @Nullable
    Routed peek() {
        return log.entry(cursor);
    }

    void step() {
        cursor++;
    }

    /** Returns whether the learner changed. Refuses before any change. */
    boolean configure(ModelSettings given) {
        Settings settings = SettingsCodec.toSettings(given);
        if (settings.equals(learner.settings())) {
            return false;
        }
        learner = learner.withSettings(settings);
        rebuilding = true;
        return true;
    }

    /** Whether new settings are still being applied. The learner would block if asked for a model. */
    boolean isRebuilding() {
        rebuilding = rebuilding && !learner.isReady();
        return rebuilding;
    }

    void learn(Sample sample, BiConsumer<Layout, Observation> veto) {
        rebuilding = false;
        learner.learn(SampleCodec.toSample(sample), veto);
    }

    /** Moves over entries that were applied once before, and returns whether it got there in time. */
    boolean runTo(long sequence, TimeSlice slice) {
        while (cursor < sequence) {
            if (!learner.isReady() || slice.isOver()) {
                return false;
            }
            Routed entry = peek();
            try {
                if (entry != null && entry.hasCommand()) {
                    configure(entry.getCommand().getConfigure());
                } else if (entry != null) {
                    learn(SampleRecords.parse(entry.getSample()), (layout, row) -> {});
                }
            } catch (InvalidInputException e) {
                throw new IllegalStateException("the log's entry " + cursor + " is now refused: " + e.getMessage(), e);
            }
            step();
        }
        return !isRebuilding();
    }

    void replace(Learner other) {
        learner.close();
        learner = other;
    }

    void close() {
        learner.close();
    }
}
