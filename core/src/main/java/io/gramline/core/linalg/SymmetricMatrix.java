package io.gramline.core.linalg;

import static io.gramline.core.linalg.RoutinesChoice.CHOSEN;

import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A mutable symmetric matrix in half the memory, whose updates take half the work.
 *
 * <p>It is a list of panels of {@value #PANEL} rows, each as wide as its last row's diagonal. The square on the
 * diagonal holds both of its triangles, so that every routine works on rectangles.
 */
public final class SymmetricMatrix {
    private static final int PANEL = 32;

    /** As columns, so few rows would leave most of each vector empty. */
    private static final int FEW_ROWS = 2;

    private static final ThreadLocal<Matrix> PRODUCTS = ThreadLocal.withInitial(Matrix::new);

    private final List<Matrix> panels = new ArrayList<>();
    private int size;

    public int size() {
        return size;
    }

    public long heapBytes() {
        return panels.stream().mapToLong(Matrix::heapBytes).sum();
    }

    /** Keeps the contents; new cells are zero. */
    public void resize(int newSize) {
        int needed = (newSize + PANEL - 1) / PANEL;
        while (panels.size() < needed) {
            panels.add(new Matrix());
        }
        for (int p = Math.min(size, newSize) / PANEL; p < panels.size(); p++) {
            int rows = Math.max(0, Math.min(PANEL, newSize - p * PANEL));
            panels.get(p).resize(rows, rows == 0 ? 0 : p * PANEL + rows);
        }
        size = newSize;
    }

    public SymmetricMatrix copy() {
        SymmetricMatrix copy = new SymmetricMatrix();
        panels.forEach(panel -> copy.panels.add(panel.copy()));
        copy.size = size;
        return copy;
    }

    public double get(int row, int column) {
        int high = Math.max(row, column);
        return panels.get(high / PANEL).get(high % PANEL, Math.min(row, column));
    }

    /** Sets the cell and its mirror image. */
    public void set(int row, int column, double value) {
        int high = Math.max(row, column), low = Math.min(row, column);
        Matrix panel = panels.get(high / PANEL);
        panel.set(high % PANEL, low, value);
        if (low / PANEL == high / PANEL) {
            panel.set(low % PANEL, high, value);
        }
    }

    public void addToDiagonal(int from, int to, double value) {
        for (int i = from; i < to; i++) {
            panels.get(i / PANEL).add(i % PANEL, i, value);
        }
    }

    /** Copies a row into the first columns of a row of {@code target}. */
    public void copyRow(int row, Matrix target, int targetRow) {
        target.setRow(targetRow, panels.get(row / PANEL), row % PANEL);
        for (int p = row / PANEL + 1; p * PANEL < size; p++) {
            Matrix panel = panels.get(p);
            for (int i = 0; i < panel.rows(); i++) {
                target.set(targetRow, p * PANEL + i, panel.get(i, row));
            }
        }
    }

    public void putLowerTriangle(DoubleBuffer out) {
        for (int row = 0; row < size; row++) {
            Matrix panel = panels.get(row / PANEL);
            out.put(panel.data, row % PANEL * panel.stride, row + 1);
        }
    }

    public static SymmetricMatrix fromLowerTriangle(int size, DoubleBuffer in) {
        SymmetricMatrix matrix = new SymmetricMatrix();
        matrix.resize(size);
        for (int row = 0; row < size; row++) {
            Matrix panel = matrix.panels.get(row / PANEL);
            in.get(panel.data, row % PANEL * panel.stride, row + 1);
        }
        matrix.panels.forEach(SymmetricMatrix::mirrorSquare);
        return matrix;
    }

    private static void mirrorSquare(Matrix panel) {
        int start = panel.columns() - panel.rows();
        for (int i = 1; i < panel.rows(); i++) {
            for (int j = 0; j < i; j++) {
                panel.set(j, start + i, panel.get(i, start + j));
            }
        }
    }

    /** Sets {@code out} to this matrix with both triangles. */
    public Matrix toFull(Matrix out) {
        out.reshape(size, size);
        for (int row = 0; row < size; row++) {
            copyRow(row, out, row);
        }
        return out;
    }

    /** Sets a row, and so its column, from a row of {@code source}. */
    public void setRow(int row, Matrix source, int sourceRow) {
        panels.get(row / PANEL).setRow(row % PANEL, source, sourceRow);
        for (int p = row / PANEL; p * PANEL < size; p++) {
            Matrix panel = panels.get(p);
            for (int i = 0; i < panel.rows(); i++) {
                panel.set(i, row, source.get(sourceRow, p * PANEL + i));
            }
        }
    }

    /** {@code out = this b}. */
    public Matrix multiply(Matrix b, Matrix out) {
        int columns = b.columns();
        out.zero(size, columns);
        for (int start = 0; start < size; start += PANEL) {
            Matrix panel = panels.get(start / PANEL);
            CHOSEN.multiplyAdd(
                    1,
                    panel.data,
                    0,
                    panel.stride,
                    1,
                    b.data,
                    0,
                    b.stride,
                    1,
                    out.data,
                    start * out.stride,
                    out.stride,
                    panel.rows(),
                    columns,
                    panel.columns());
            CHOSEN.multiplyAdd(
                    1,
                    panel.data,
                    0,
                    1,
                    panel.stride,
                    b.data,
                    start * b.stride,
                    b.stride,
                    1,
                    out.data,
                    0,
                    out.stride,
                    start,
                    columns,
                    panel.rows());
        }
        return out;
    }

    /** {@code out = rows this}, where only as many columns of the rows count as this matrix has. */
    public Matrix multiplyRows(Matrix rows, Matrix out) {
        if (rows.rows() > FEW_ROWS) {
            return out.setTranspose(multiply(out.setTranspose(rows), PRODUCTS.get()));
        }
        out.zero(rows.rows(), size);
        for (int start = 0; start < size; start += PANEL) {
            Matrix panel = panels.get(start / PANEL);
            addRowsTimesPanel(1, rows, panel, 0, start, out);
            for (int row = 0; row < rows.rows(); row++) {
                for (int i = 0; i < panel.rows(); i++) {
                    out.add(row, start + i, panel.dotRow(i, rows, row));
                }
            }
        }
        return out;
    }

    /** Sets {@code out[i]} to {@code x' this x} for each row x, in one pass over the lower triangle. */
    public void quadraticForms(Matrix rows, double[] out) {
        Matrix sums = PRODUCTS.get().zero(rows.rows(), size);
        for (int start = 0; start < size; start += PANEL) {
            Matrix panel = panels.get(start / PANEL);
            addRowsTimesPanel(2, rows, panel, 0, start, sums);
            addRowsTimesPanel(1, rows, panel, start, panel.columns(), sums);
        }
        for (int row = 0; row < rows.rows(); row++) {
            out[row] = sums.dotRow(row, rows, row);
        }
    }

    /** Multiplies the rows' entries that face a panel by a range of its columns. */
    private static void addRowsTimesPanel(double factor, Matrix rows, Matrix panel, int from, int to, Matrix out) {
        CHOSEN.multiplyAdd(
                factor,
                rows.data,
                panel.columns() - panel.rows(),
                rows.stride,
                1,
                panel.data,
                from,
                panel.stride,
                1,
                out.data,
                from,
                out.stride,
                rows.rows(),
                to - from,
                panel.rows());
    }

    /** {@code this = keep this + factor a' b}, where the caller knows the product to be symmetric. */
    public void update(double keep, double factor, Matrix a, Matrix b) {
        for (int start = 0; start < size; start += PANEL) {
            Matrix panel = panels.get(start / PANEL);
            CHOSEN.multiplyAdd(
                    factor,
                    a.data,
                    start,
                    1,
                    a.stride,
                    b.data,
                    0,
                    b.stride,
                    keep,
                    panel.data,
                    0,
                    panel.stride,
                    panel.rows(),
                    panel.columns(),
                    b.rows());
            // The two triangles round differently, and an asymmetry grows from update to update.
            mirrorSquare(panel);
        }
    }
}
