package io.gramline.core.linalg;

/**
 * Factors the small matrices of one block. Unlike a library's Cholesky it cannot fail: a pivot that rounding has
 * pushed below what theory allows is put back there.
 */
public final class Triangular {
    private Triangular() {}

    /** Overwrites a symmetric matrix with the upper triangular U of {@code U'U}; pivot i is at least floor i. */
    public static void cholesky(Matrix matrix, double[] floors) {
        for (int i = 0; i < matrix.rows(); i++) {
            eliminate(matrix, i, floors[i]);
        }
    }

    /** Step i of {@link #cholesky}. Before it, the diagonal holds the pivot, and the column above it is final. */
    public static void eliminate(Matrix matrix, int i, double floor) {
        double pivot = matrix.get(i, i);
        double root = Math.sqrt(pivot > floor ? pivot : floor);
        matrix.scaleRow(i, 1 / root);
        matrix.set(i, i, root);
        for (int j = 0; j < i; j++) {
            matrix.set(i, j, 0);
        }
        for (int j = i + 1; j < matrix.rows(); j++) {
            matrix.addRow(j, -matrix.get(i, j), matrix, i);
        }
    }

    /** Sets {@code inverse} to the inverse of an upper triangular matrix, whose lower part is not read. */
    public static Matrix invert(Matrix upper, Matrix inverse) {
        int size = upper.rows();
        inverse.zero(size, size);
        for (int i = size - 1; i >= 0; i--) {
            inverse.set(i, i, 1);
            for (int j = i + 1; j < size; j++) {
                inverse.addRow(i, -upper.get(i, j), inverse, j);
            }
            inverse.scaleRow(i, 1 / upper.get(i, i));
        }
        return inverse;
    }
}
