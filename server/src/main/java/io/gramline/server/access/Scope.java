package io.gramline.server.access;

import java.util.Locale;

/** What a token allows. */
public enum Scope {
    /** Allows only what every token does: to read metrics and descriptions of models. */
    MONITOR,
    PREDICT,
    LEARN,
    /** Includes the others. */
    ADMIN;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
