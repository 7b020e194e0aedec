package io.gramline.core.tuning;

import io.gramline.core.settings.Settings;
import java.nio.LongBuffer;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to tune, from sample numbers alone, so that a replay decides the same.
 *
 * <p>Rounds come each time that the stream has doubled since it last began afresh. A drift brings a cheap restart
 * round. That failing, and a rise in values that the encoding has no place for, bring extra rounds, at distances that
 * double for as long as they gain nothing.
 */
public final class Schedule {
    /** Younger than this, a challenger takes over unjudged: scaling from twice the samples is reason enough. */
    private static final int YOUNG = 64;

    private static final int RESTART_SAMPLES = 24, MOST_LAG = 1024, SAMPLES_PER_LAG = 16;

    /** Samples to gather after a change before an extra round. */
    private static final int EXTRA_DELAY = 200;

    /** A new feature may need more samples to prove itself: it gets further rounds, up to this many samples on. */
    private static final int LONGEST_TRIAL = 4096;

    /** After a restart, an extra round asks whether the older samples help after all. */
    private static final int RECALL_DELAY = 450;

    /** Loss ratios: a gain worth tuning soon again, and one worth dropping all that was learnt. */
    private static final double MATERIAL = 0.6, DECISIVE = 0.4;

    private static final long NEVER = Long.MAX_VALUE;

    private long origin, next = 2, changedAt = NEVER, novelSince = NEVER, recall = NEVER;
    private final Backoff drift = new Backoff(), novelty = new Backoff();

    /** One kind of extra round. The least distance between two doubles with each, until one gains much. */
    private static final class Backoff {
        private static final int LEAST_PATIENCE = 512;

        long due = NEVER, last, patience = LEAST_PATIENCE;

        void request(long earliest) {
            due = Math.min(due, Math.max(earliest, last == 0 ? 0 : last + patience));
        }

        /** A round that starts at this count serves the request if that is due about now. */
        void serve(long count) {
            if (due <= count + EXTRA_DELAY / 2) {
                due = NEVER;
                last = count;
                patience *= 2;
            }
        }

        /** If this kind asked for a round that gained much, more samples since the change are likely to help again. */
        void reward(Round round) {
            if (last == round.start()) {
                patience = Math.max(LEAST_PATIENCE, patience / 4);
                request(round.end() + EXTRA_DELAY);
            }
        }
    }

    /** The error has been high since sample number {@code since}. */
    public void noteDrift(long since, long count, Settings settings) {
        if (settings.tunesMemory()) {
            changedAt = Math.min(changedAt, since);
        } else {
            drift.request(count + EXTRA_DELAY);
        }
    }

    /** Values that the encoding has no place for have become common. */
    public void noteNovelty(long count) {
        novelSince = count;
        novelty.request(count + EXTRA_DELAY);
    }

    /**
     * The round to start after this many samples, if any.
     *
     * @param unencodable whether recent samples have values that the running encoding has no place for
     */
    public @Nullable Round due(long count, int window, Settings settings, BooleanSupplier unencodable) {
        if (changedAt != NEVER && count >= changedAt + RESTART_SAMPLES) {
            long from = Math.max(changedAt, count - window);
            changedAt = NEVER;
            return new Round(Round.Reason.RESTART, from, count, count + RESTART_SAMPLES);
        }
        if (count < Math.min(Math.min(next, recall), Math.min(drift.due, novelty.due))) {
            return null;
        }
        long age = count - origin, from = Math.max(count >= recall ? 0 : origin, count - window);
        if (count >= recall) {
            recall = NEVER;
        } else if (count + age / 4 >= next) {
            next = count + age;
        }
        drift.serve(count);
        novelty.serve(count);
        if (settings.leaveNothingOpen() && !unencodable.getAsBoolean()) {
            return null;
        }
        long lag = age <= Round.TRIVIAL ? 0 : Math.min(Math.min(MOST_LAG, window / 8), age / SAMPLES_PER_LAG);
        return new Round(Round.Reason.RETUNE, from, count, count + lag);
    }

    /** A challenger is judged on the samples after this number: the newer half of those since the last restart. */
    public long judgedFrom(Round round) {
        return (Math.max(origin, round.from()) + round.end()) / 2;
    }

    /** Whether the challenger takes over, given its loss as a share of the running pipeline's. */
    public boolean judge(Round round, double lossRatio) {
        if (round.reason() == Round.Reason.RESTART) {
            return judgeRestart(round, lossRatio);
        }
        if (lossRatio < MATERIAL) {
            drift.reward(round);
            novelty.reward(round);
        }
        boolean wins = lossRatio < 1 || round.start() - origin < YOUNG || round.reason() == Round.Reason.NEW_SETTINGS;
        long tried = round.start() - novelSince;
        if (!wins && novelty.last == round.start() && tried < LONGEST_TRIAL) {
            novelty.request(round.start() + tried);
        }
        origin = wins && round.from() < origin ? 0 : origin;
        return wins;
    }

    private boolean judgeRestart(Round round, double lossRatio) {
        if (!(lossRatio < DECISIVE)) {
            drift.request(round.end() + EXTRA_DELAY);
            return false;
        }
        origin = round.from();
        next = round.end() + (round.end() - origin);
        recall = round.end() + RECALL_DELAY;
        return true;
    }

    /** The stored form. */
    public long[] toNumbers() {
        return new long[] {
            origin,
            next,
            changedAt,
            novelSince,
            recall,
            drift.due,
            drift.last,
            drift.patience,
            novelty.due,
            novelty.last,
            novelty.patience
        };
    }

    public static Schedule fromNumbers(long[] numbers) {
        LongBuffer in = LongBuffer.wrap(numbers);
        Schedule schedule = new Schedule();
        schedule.origin = in.get();
        schedule.next = in.get();
        schedule.changedAt = in.get();
        schedule.novelSince = in.get();
        schedule.recall = in.get();
        for (Backoff backoff : List.of(schedule.drift, schedule.novelty)) {
            backoff.due = in.get();
            backoff.last = in.get();
            backoff.patience = in.get();
        }
        return schedule;
    }
}
