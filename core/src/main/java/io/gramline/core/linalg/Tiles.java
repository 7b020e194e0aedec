package io.gramline.core.linalg;

/**
 * Points laid out to be compared with other points: in tiles of {@value #POINTS}, and within a tile coordinate by
 * coordinate. One pass from start to end then feeds whole vectors. It reuses its storage.
 */
public final class Tiles {
    static final int POINTS = 64;

    double[] data = {};
    private int count;
    private int width;

    /** Takes a point from each row. */
    public Tiles set(Matrix points) {
        count = points.rows();
        width = points.columns();
        int length = (count + POINTS - 1) / POINTS * POINTS * width;
        if (data.length < length) {
            data = new double[length];
        }
        for (int point = 0; point < count; point++) {
            for (int k = 0, at = start(point); k < width; k++, at += POINTS) {
                data[at] = points.get(point, k);
            }
        }
        return this;
    }

    /** The points again, a row each. */
    public Matrix toRows() {
        Matrix points = new Matrix(count, width);
        for (int point = 0; point < count; point++) {
            for (int k = 0; k < width; k++) {
                points.set(point, k, data[start(point) + k * POINTS]);
            }
        }
        return points;
    }

    /** Where a point's first coordinate is; each further one is {@link #POINTS} on. */
    int start(int point) {
        return point / POINTS * POINTS * width + point % POINTS;
    }

    public int count() {
        return count;
    }

    public int width() {
        return width;
    }

    public long heapBytes() {
        return 8L * data.length;
    }
}
