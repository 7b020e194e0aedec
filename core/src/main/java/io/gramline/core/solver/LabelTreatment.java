package io.gramline.core.solver;

public enum LabelTreatment {
    /** Labels are learnt as they are. */
    EXACT,
    /** A label far beyond all recent errors is learnt as if it were nearer. Needs labels of about unit spread. */
    CLIPPED,
    /** Labels are 0 or 1, and a forecast that overshoots its label is no error. */
    HINGED
}
