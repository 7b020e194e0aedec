package io.gramline.core.model;

/** Uncertainty in the label's units. */
public record Interval(double standardDeviation, double lower, double upper) {
    public boolean holds(double label) {
        return lower <= label && label <= upper;
    }
}
