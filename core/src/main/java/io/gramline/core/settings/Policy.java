package io.gramline.core.settings;

/** What happens once the budget is full. */
public enum Policy {
    /** A sample is projected onto the support, or replaces its weakest point. */
    ABSORB,
    /** The oldest point leaves. */
    WINDOW,
    /** The point with the least leave-one-out error leaves. */
    PRUNE
}
