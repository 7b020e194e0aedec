package io.gramline.streams;

import org.jspecify.annotations.Nullable;

/** A request that could not be met. The message is fit for users. */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Named as the canonical status codes are. */
    public enum Code {
        INVALID_ARGUMENT,
        NOT_FOUND,
        ALREADY_EXISTS,
        FAILED_PRECONDITION,
        RESOURCE_EXHAUSTED,
        ABORTED,
        UNAVAILABLE,
        DATA_LOSS
    }

    private final Code code;

    public RefusedException(Code code, String message) {
        this(code, message, null);
    }

    public RefusedException(Code code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public static RefusedException noModel(String model) {
        return new RefusedException(Code.NOT_FOUND, "there is no model '" + model + "'");
    }

    public static RefusedException noSamples(String model, String key) {
        return new RefusedException(Code.NOT_FOUND, describe(model, key) + " has learnt no samples yet");
    }

    public static RefusedException modelExists(String model) {
        return new RefusedException(Code.ALREADY_EXISTS, "model '" + model + "' exists already");
    }

    /** Names a model, or one key of it, in a message. */
    public static String describe(String model, String key) {
        return (key.isEmpty() ? "" : "key '" + key + "' of ") + "model '" + model + "'";
    }

    public Code code() {
        return code;
    }
}
