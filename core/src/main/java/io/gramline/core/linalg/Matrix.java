package io.gramline.core.linalg;

import static io.gramline.core.linalg.RoutinesChoice.CHOSEN;

import java.util.Arrays;

/**
 * A mutable row-major matrix that reuses its storage when its shape changes. Rows are padded so that vector loops
 * need no tail; the padding holds junk that never reaches a result.
 */
public final class Matrix {
    /** The widest vector in use, in doubles. */
    static final int PADDING = 8;

    double[] data = {};
    int stride;
    /** The direction in which distances were last written here; it has no effect on them. */
    boolean filledBackwards;

    private int rows;
    private int columns;

    public Matrix() {}

    /** A matrix of zeros. */
    public Matrix(int rows, int columns) {
        reshape(rows, columns);
    }

    public static Matrix of(double[]... rows) {
        Matrix matrix = new Matrix(rows.length, rows.length == 0 ? 0 : rows[0].length);
        for (int i = 0; i < rows.length; i++) {
            matrix.setRow(i, rows[i]);
        }
        return matrix;
    }

    public int rows() {
        return rows;
    }

    public int columns() {
        return columns;
    }

    public long heapBytes() {
        return 8L * data.length;
    }

    public double get(int row, int column) {
        return data[row * stride + column];
    }

    public void set(int row, int column, double value) {
        data[row * stride + column] = value;
    }

    public void add(int row, int column, double value) {
        data[row * stride + column] += value;
    }

    public double[] row(int row) {
        return Arrays.copyOfRange(data, row * stride, row * stride + columns);
    }

    public void setRow(int row, double[] values) {
        System.arraycopy(values, 0, data, row * stride, columns);
    }

    /** Copies as many columns as both matrices have. */
    public void setRow(int row, Matrix source, int sourceRow) {
        System.arraycopy(source.data, sourceRow * source.stride, data, row * stride, Math.min(columns, source.columns));
    }

    /** Changes the shape and leaves the contents undefined. */
    public Matrix reshape(int newRows, int newColumns) {
        rows = newRows;
        columns = newColumns;
        stride = strideFor(newColumns);
        if (data.length < rows * stride) {
            data = new double[rows * stride];
        }
        return this;
    }

    /** Changes the shape and fills with zeros. */
    public Matrix zero(int newRows, int newColumns) {
        reshape(newRows, newColumns);
        Arrays.fill(data, 0, rows * stride, 0);
        return this;
    }

    /** Changes the shape and keeps the contents; new cells are zero. */
    public void resize(int newRows, int newColumns) {
        int keptRows = Math.min(rows, newRows);
        if (newColumns > stride || newRows * stride > data.length) {
            int newStride = newColumns > stride ? strideFor(newColumns + newColumns / 16) : stride;
            double[] grown = new double[(newRows + newRows / 16) * newStride];
            for (int i = 0; i < keptRows; i++) {
                System.arraycopy(data, i * stride, grown, i * newStride, Math.min(columns, newColumns));
            }
            data = grown;
            stride = newStride;
        } else {
            for (int i = 0; i < keptRows && newColumns > columns; i++) {
                Arrays.fill(data, i * stride + columns, i * stride + newColumns, 0);
            }
            Arrays.fill(data, keptRows * stride, newRows * stride, 0);
        }
        rows = newRows;
        columns = newColumns;
    }

    /** Rows a large power of two apart would fight over the same cache sets. */
    private static int strideFor(int columns) {
        int padded = (columns + PADDING - 1) / PADDING * PADDING;
        return padded > 0 && padded % 128 == 0 ? padded + PADDING : padded;
    }

    public Matrix copy() {
        return new Matrix().setTo(this);
    }

    public Matrix setTo(Matrix source) {
        return setPart(source, 0, source.rows, 0, source.columns);
    }

    /** Becomes a copy of a rectangle of the source. */
    public Matrix setPart(Matrix source, int firstRow, int rowCount, int firstColumn, int columnCount) {
        reshape(rowCount, columnCount);
        for (int i = 0; i < rows; i++) {
            System.arraycopy(source.data, (firstRow + i) * source.stride + firstColumn, data, i * stride, columns);
        }
        return this;
    }

    /** A copy without the rows before {@code first}. */
    public Matrix rowsFrom(int first) {
        return new Matrix().setPart(this, first, rows - first, 0, columns);
    }

    public Matrix setTranspose(Matrix source) {
        reshape(source.columns, source.rows);
        double[] from = source.data, to = data;
        int fromStride = source.stride, toStride = stride;
        for (int start = 0; start < columns; start += 32) {
            int end = Math.min(columns, start + 32);
            for (int i = 0; i < rows; i++) {
                for (int j = start, p = start * fromStride + i; j < end; j++, p += fromStride) {
                    to[i * toStride + j] = from[p];
                }
            }
        }
        return this;
    }

    /** {@code this = a b}. */
    public Matrix setProduct(Matrix a, Matrix b) {
        return zero(a.rows, b.columns).addProduct(1, a, b);
    }

    /** {@code this += factor a b}. */
    public Matrix addProduct(double factor, Matrix a, Matrix b) {
        CHOSEN.multiplyAdd(
                factor, a.data, 0, a.stride, 1, b.data, 0, b.stride, 1, data, 0, stride, rows, columns, b.rows);
        return this;
    }

    /** {@code this = a' b}. */
    public Matrix setTransposedProduct(Matrix a, Matrix b) {
        zero(a.columns, b.columns);
        CHOSEN.multiplyAdd(1, a.data, 0, 1, a.stride, b.data, 0, b.stride, 1, data, 0, stride, rows, columns, b.rows);
        return this;
    }

    /** The dot product of one of these rows with as many columns of another matrix's row. */
    public double dotRow(int row, Matrix other, int otherRow) {
        return CHOSEN.dot(data, row * stride, other.data, otherRow * other.stride, columns);
    }

    /** Adds a multiple of another matrix's row, which is at least as long, to one of these rows. */
    public void addRow(int row, double factor, Matrix source, int sourceRow) {
        CHOSEN.addScaled(factor, source.data, sourceRow * source.stride, data, row * stride, columns);
    }

    /** Adds the first {@code count} rows of {@code source}, each times its weight, to one of these rows. */
    public void addWeightedRows(int row, double[] weights, Matrix source, int count) {
        CHOSEN.multiplyAdd(
                1, weights, 0, 0, 1, source.data, 0, source.stride, 1, data, row * stride, 0, 1, columns, count);
    }

    public void scaleRow(int row, double factor) {
        for (int at = row * stride, end = at + columns; at < end; at++) {
            data[at] *= factor;
        }
    }

    /** The squared Euclidean distance from each row of {@code points} to each of the others, over a range of coordinates. */
    public Matrix setSquaredDistances(Matrix points, Tiles others, int from, int to) {
        CHOSEN.squaredDistances(points, others, from, to, reshape(points.rows, others.count()));
        return this;
    }

    /** The L1 distance from each row of {@code points} to each of the others, over a range of coordinates. */
    public Matrix setManhattanDistances(Matrix points, Tiles others, int from, int to) {
        CHOSEN.manhattanDistances(points, others, from, to, reshape(points.rows, others.count()));
        return this;
    }

    /** The dot product of each row of {@code points} with each of the others. */
    public Matrix setDotProducts(Matrix points, Tiles others) {
        zero(points.rows, others.count());
        for (int j = 0; j < columns; j += Tiles.POINTS) {
            CHOSEN.multiplyAdd(
                    1,
                    points.data,
                    0,
                    points.stride,
                    1,
                    others.data,
                    others.start(j),
                    Tiles.POINTS,
                    1,
                    data,
                    j,
                    stride,
                    rows,
                    Math.min(Tiles.POINTS, columns - j),
                    others.width());
        }
        return this;
    }

    /** {@code this += factor other}; both matrices were given their shape by {@link #reshape}. */
    public Matrix addScaled(double factor, Matrix other) {
        CHOSEN.addScaled(factor, other.data, 0, data, 0, rows * stride);
        return this;
    }

    /** Multiplies entry by entry; both matrices were given their shape by {@link #reshape}. */
    public Matrix multiplyEntries(Matrix factors) {
        double[] values = data, others = factors.data;
        for (int i = 0, length = rows * stride; i < length; i++) {
            values[i] *= others[i];
        }
        return this;
    }

    /** Replaces each v by {@code factor v + shift}. */
    public Matrix stretch(double factor, double shift) {
        double[] values = data;
        for (int i = 0, length = rows * stride; i < length; i++) {
            values[i] = factor * values[i] + shift;
        }
        return this;
    }

    /** Replaces each v by {@code 2 / (1 + exp(-2 v)) - 1}. */
    public Matrix tanh() {
        double[] values = data;
        for (int i = 0, length = rows * stride; i < length; i++) {
            values[i] = Math.max(values[i], -Routines.MAX_EXPONENT / 2);
        }
        decay(2, 0, 1);
        for (int i = 0, length = rows * stride; i < length; i++) {
            values[i] = 2 / values[i] - 1;
        }
        return this;
    }

    public Matrix squareRoot() {
        double[] values = data;
        for (int i = 0, length = rows * stride; i < length; i++) {
            values[i] = Math.sqrt(values[i]);
        }
        return this;
    }

    /** Replaces each v by {@code offset + (1 + slope r) exp(-r)}, where {@code r = rate v} is at least -100. */
    public Matrix decay(double rate, double slope, double offset) {
        CHOSEN.decay(data, rows * stride, rate, slope, offset);
        return this;
    }

    public boolean isFinite() {
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < columns; j++) {
                if (!Double.isFinite(get(i, j))) {
                    return false;
                }
            }
        }
        return true;
    }
}
