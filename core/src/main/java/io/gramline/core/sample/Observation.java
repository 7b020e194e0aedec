package io.gramline.core.sample;

/**
 * A sample that a model has accepted.
 *
 * @param row in the model's feature order
 * @param label a regression's numbers, or the index of a classifier's class
 */
public record Observation(Row row, double[] label) {
    public long heapBytes() {
        return row.heapBytes() + 40 + 8L * label.length;
    }
}
