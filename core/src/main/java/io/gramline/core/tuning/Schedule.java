package io.gramline.core.tuning;

import io.gramline.core.settings.Settings;
import java.nio.LongBuffer;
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

    private static final int RESTART_SAMPLES = 24, MOST_LAG = 1024;
    private static final int EXTRA_DELAY = 96, FOLLOW_UP_DELAY = 1024, LEAST_PATIENCE = Knob.i("patience", 1024);

    /** Loss ratios: a gain worth tuning soon again, and one worth dropping all that was learnt. */
    private static final double MATERIAL = 0.95, DECISIVE = Knob.d("decisive", 0.4);

    private static final long NEVER = Long.MAX_VALUE;

    private long origin,
            next = 2,
            extra = NEVER,
            followUp = NEVER,
            extraAllowed,
            patience = LEAST_PATIENCE,
            changedAt = NEVER;

    /** The most samples between a round's start and its end. */
    public static int mostLag(int window) {
        return Math.min(MOST_LAG, window / 8);
    }

    /** The error has been high since this many samples. */
    public void noteDrift(long since, long count, Settings settings) {
        if (settings.tunesMemory()) {
            changedAt = Math.min(changedAt, since);
        } else if (!settings.leaveNothingOpen()) {
            noteNovelty(count);
        }
    }

    public void noteNovelty(long count) {
        if (extra == NEVER) {
            extra = Math.max(extraAllowed, count + EXTRA_DELAY);
            followUp = extra + FOLLOW_UP_DELAY;
            extraAllowed = extra + patience;
            patience *= 2;
        }
    }

    /**
     * The round to start after this many samples, if any.
     *
     * @param unencodable whether the newest samples have values that the running encoding has no place for
     */
    public @Nullable Round due(long count, int window, Settings settings, BooleanSupplier unencodable) {
        if (changedAt != NEVER && count >= changedAt + RESTART_SAMPLES) {
            long from = Math.max(changedAt, count - window);
            changedAt = NEVER;
            return new Round(Round.Reason.RESTART, from, count, count + RESTART_SAMPLES);
        }
        long age = count - origin;
        boolean regular = count >= next;
        if (regular) {
            next = count + (age < Knob.i("dense", 0) && age >= 256 ? age / 2 : age);
        }
        if (count >= extra) {
            extra = NEVER;
        } else if (!regular || (settings.leaveNothingOpen() && !unencodable.getAsBoolean())) {
            return null;
        }
        long lag = age <= Round.TRIVIAL ? 0 : Math.min(mostLag(window), age / Knob.i("lag", 16));
        return new Round(Round.Reason.RETUNE, Math.max(origin, count - window), count, count + lag);
    }

    /** Whether the challenger takes over, given its loss as a share of the running pipeline's. */
    public boolean judge(Round round, double lossRatio) {
        boolean wins = switch (round.reason()) {
            case RETUNE -> lossRatio < 1 || round.start() - origin < YOUNG;
            case RESTART -> lossRatio < DECISIVE;
            case NEW_SETTINGS -> true;
        };
        if (round.reason() == Round.Reason.RESTART && wins) {
            origin = round.from();
            next = round.end() + (round.end() - origin);
        } else if (round.reason() == Round.Reason.RESTART) {
            noteNovelty(round.end());
        } else if (lossRatio < MATERIAL) {
            patience = Math.max(LEAST_PATIENCE, patience / 4);
        }
        if (extra == NEVER && followUp != NEVER) {
            extra = Knob.i("follow", 1) == 1 ? followUp : NEVER;
            followUp = NEVER;
        }
        return wins;
    }

    /** The stored form. */
    public long[] toNumbers() {
        return new long[] {origin, next, extra, followUp, extraAllowed, patience, changedAt};
    }

    public static Schedule fromNumbers(long[] numbers) {
        LongBuffer in = LongBuffer.wrap(numbers);
        Schedule schedule = new Schedule();
        schedule.origin = in.get();
        schedule.next = in.get();
        schedule.extra = in.get();
        schedule.followUp = in.get();
        schedule.extraAllowed = in.get();
        schedule.patience = in.get();
        schedule.changedAt = in.get();
        return schedule;
    }
}
