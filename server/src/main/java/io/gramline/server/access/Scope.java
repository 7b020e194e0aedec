package io.gramline.server.access;

import java.util.Locale;

/** What a token allows. */
public enum Scope {
    PREDICT,
    LEARN,
    /** Includes the others. */
    ADMIN;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
