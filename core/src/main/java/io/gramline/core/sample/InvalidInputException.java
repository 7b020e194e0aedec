package io.gramline.core.sample;

/** A sample, row or setting that cannot be used. Nothing has changed, and the message is fit for users. */
public final class InvalidInputException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;
    private static final int QUOTED_LENGTH = 60;

    public InvalidInputException(String message) {
        super(message);
    }

    /** A user's text as it may stand in a message: quoted, short and on one line. */
    public static String quote(String text) {
        String shown = text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text;
        return "'" + shown.replaceAll("[\\p{Cc}\\p{Cs}]", "?") + "'";
    }
}
