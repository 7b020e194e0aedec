package io.gramline.server;

import java.util.Objects;

/** Which Gramline this is. */
public final class Release {
    private Release() {}

    /** The version in the jar's manifest. */
    public static String version() {
        return Objects.requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
