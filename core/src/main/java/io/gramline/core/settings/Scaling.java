package io.gramline.core.settings;

public enum Scaling {
    /** Features and labels are scaled from the data, and wild values are tamed. */
    AUTO,
    /** The kernel sees the raw numbers. */
    NONE
}
