package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.sample.Observation;
import java.util.ArrayList;
import java.util.List;

/** Support points, a row each, and the samples that they came from. */
public record Support(Matrix points, List<Observation> sources) {
    static Support empty(int width) {
        return new Support(new Matrix(0, width), new ArrayList<>());
    }

    public int size() {
        return sources.size();
    }

    /** Replaces a point, or appends one if the slot is the size. */
    void put(int slot, Matrix from, int row, Observation source) {
        if (slot == size()) {
            points.resize(slot + 1, points.columns());
            sources.add(source);
        }
        points.setRow(slot, from, row);
        sources.set(slot, source);
    }

    /** The last point takes the slot. */
    void remove(int slot) {
        int last = size() - 1;
        put(slot, points, last, sources.get(last));
        sources.remove(last);
        points.resize(last, points.columns());
    }

    Support copy() {
        return new Support(points.copy(), new ArrayList<>(sources));
    }

    long heapBytes() {
        return points.heapBytes()
                + (sources.isEmpty() ? 0 : size() * sources.get(0).heapBytes());
    }
}
