package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.sample.Observation;
import java.util.ArrayList;
import java.util.List;

/** Consecutive samples on their way through a solver, one to a row. A caller fills and reuses it. */
public final class Block {
    /** The samples, which support points remember. */
    public final List<Observation> sources = new ArrayList<>();

    public final Matrix inputs = new Matrix();

    /** A column for each output. The solver writes a label that it clipped back here. */
    public final Matrix labels = new Matrix();

    /** What is already known of each label; the solver learns the rest. */
    public final Matrix offsets = new Matrix();

    /** Written by the solver: each row's prediction from the rows before it alone, offset included. */
    public final Matrix forecasts = new Matrix();

    /** Written by the solver: one column, with each forecast's variance up to a common scale. */
    public final Matrix variances = new Matrix();

    /** Starts a block whose labels and offsets are zero. */
    public Block reset(List<Observation> samples, int outputs) {
        sources.clear();
        sources.addAll(samples);
        labels.zero(size(), outputs);
        offsets.zero(size(), outputs);
        forecasts.reshape(size(), outputs);
        variances.reshape(size(), 1);
        return this;
    }

    public int size() {
        return sources.size();
    }
}
