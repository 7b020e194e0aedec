package io.gramline.streams.learning;

import io.gramline.core.codec.LearnerCodec;
import io.gramline.core.learner.Learner;
import io.gramline.core.tuning.Round;
import io.gramline.streams.snapshot.Served;
import io.gramline.streams.state.KeyState;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A key whose learner is in memory. All here can be rebuilt from the store. */
final class LiveKey {
    /** Checkpoints take at most one part in this many of the time spent learning. */
    private static final int CHECKPOINT_SHARE = 20;

    private static final long REPLAY_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** Bounds the log where learning is so quick that time does not. */
    private static final int REPLAY_ENTRIES = 100_000;
    /** A learner that leaves memory will be replayed soon, so its log is kept shorter, and free of tuning. */
    private static final int EVICTED_REPLAY_ENTRIES = 256;

    /** Below this many samples, rounds of tuning come often and cost little. */
    private static final int YOUNG_SAMPLES = 256;

    final KeyState state;
    final Replay replay;
    /** Whether the learner differs from the newest version. */
    boolean changed;
    /** What this partition last published, which the catalog gets only after a commit. */
    @Nullable
    Served served;
    /** An older version that a command waits for. */
    @Nullable
    Replay revisit;

    long weight;
    long publishedMs;
    long uncertaintyDueMs;
    long uncertaintySamples;
    long uncertaintyRounds;

    private long learningNanos;
    private long checkpointNanos;
    private long checkpointRounds;

    LiveKey(KeyState state, Executor tuning) {
        this.state = state;
        replay = new Replay(state, state.growingSegment(), tuning);
        changed = replay.cursor() > state.head().getSettled();
        checkpointRounds = learner().tuningRounds();
    }

    Learner learner() {
        return replay.learner();
    }

    boolean isCaughtUp() {
        return replay.cursor() == state.log().next();
    }

    /** Whether the learner is young and has more to learn, so that whatever it published would be out of date at once. */
    boolean isInFlux() {
        return !isCaughtUp() && learner().samplesLearned() <= YOUNG_SAMPLES;
    }

    void spentLearning(long nanos) {
        learningNanos += nanos;
    }

    /** Keeps a restore short, and free of slow tuning. */
    void checkpointIfDue() {
        if ((learner().tuningRounds() != checkpointRounds && learner().samplesLearned() > YOUNG_SAMPLES)
                || learningNanos > Math.max(REPLAY_NANOS, CHECKPOINT_SHARE * checkpointNanos)
                || sinceCheckpoint() > REPLAY_ENTRIES) {
            checkpoint();
        }
    }

    void checkpointForEviction() {
        boolean tuned =
                learner().tuningRounds() != checkpointRounds && learner().samplesLearned() > Round.TRIVIAL;
        if (tuned || sinceCheckpoint() > EVICTED_REPLAY_ENTRIES) {
            checkpoint();
        }
    }

    void checkpoint() {
        if (sinceCheckpoint() == 0) {
            return;
        }
        long start = System.nanoTime();
        state.checkpoint(replay.cursor(), LearnerCodec.write(learner()));
        checkpointNanos = System.nanoTime() - start;
        checkpointRounds = learner().tuningRounds();
        learningNanos = 0;
    }

    private long sinceCheckpoint() {
        return replay.cursor() - state.growingSegment().getStart();
    }

    void endRevisit() {
        if (revisit != null) {
            revisit.close();
            revisit = null;
        }
    }

    void close() {
        replay.close();
        endRevisit();
    }
}
