package io.gramline.core.codec;

/** Stored bytes that are damaged, of another kind, or from a newer Gramline. The message is fit for users. */
public final class StoredFormatException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StoredFormatException(String message) {
        super(message);
    }

    public StoredFormatException(String message, Throwable cause) {
        super(message, cause);
    }
}
