package io.gramline.server;

import org.jspecify.annotations.Nullable;

/** A server could not start. The message is one line that names the cause and what to do. */
public final class StartupException extends Exception {
    private static final long serialVersionUID = 1;

    public StartupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
