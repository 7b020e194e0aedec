package io.gramline.server.table;

/** A file that cannot be read any further. The message names the place and, if there is one, the option that helps. */
public final class TableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TableException(String message) {
        super(message);
    }

    TableException(String message, Throwable cause) {
        super(message, cause);
    }
}
