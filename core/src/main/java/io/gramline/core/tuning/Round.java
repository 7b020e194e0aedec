package io.gramline.core.tuning;

/**
 * One attempt to replace the running pipeline, in sample numbers.
 *
 * @param from the challenger is built from the samples after this many
 * @param start and up to this many
 * @param end after this many it has caught up, and is judged
 */
public record Round(Reason reason, long from, long start, long end) {
    /** On up to this many samples a round takes less time than handing it to a worker would. */
    public static final int TRIVIAL = 32;

    public enum Reason {
        /** The stream has doubled in length, or something in it has changed. */
        RETUNE,
        /** The error has jumped, and a model that knows only what came since may do better. */
        RESTART,
        /** The user has changed the settings. */
        NEW_SETTINGS
    }

    /** This round without the samples up to a number. */
    public Round after(long number) {
        return new Round(reason, Math.max(from, number), start, end);
    }
}
