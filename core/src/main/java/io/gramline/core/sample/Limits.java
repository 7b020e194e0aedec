package io.gramline.core.sample;

/** The largest input that a model takes. */
public final class Limits {
    public static final int FEATURES = 2048;
    public static final int OUTPUTS = 64;
    public static final int CLASSES = 256;

    /** Characters in a feature's name or a class name. */
    public static final int NAME_LENGTH = 256;

    /** Characters in a feature's text. */
    public static final int TEXT_LENGTH = 1024;

    /** Rows in one comparison, whose result grows with their square. */
    public static final int COMPARED_ROWS = 256;

    /** Levels of JSON or protobuf within each other. */
    public static final int NESTING = 32;

    private Limits() {}

    /** Refuses a count that is over its limit. */
    public static void check(String what, int count, int limit) {
        if (count > limit) {
            throw new InvalidInputException("too many " + what + ": " + count + ", and the limit is " + limit);
        }
    }
}
