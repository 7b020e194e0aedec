package io.gramline.core.linalg;

/**
 * The inner loops. Every implementation sums in a fixed order, so a machine repeats its results bit for bit.
 *
 * <p>Routines may read and write a row up to the next multiple of {@link Matrix#PADDING} columns.
 */
public interface Routines {
    /** One line for the log: which implementation is in use, and why if it is the slow one. */
    static String describe() {
        return RoutinesChoice.DESCRIPTION;
    }

    /** {@code c = keep c + factor a b}, where a's element (i, k) is {@code a[aAt + i aRowStep + k aDepthStep]}. */
    void multiplyAdd(
            double factor,
            double[] a,
            int aAt,
            int aRowStep,
            int aDepthStep,
            double[] b,
            int bAt,
            int bStride,
            double keep,
            double[] c,
            int cAt,
            int cStride,
            int rows,
            int columns,
            int depth);

    /** Fills {@code out} with the squared Euclidean distance from each row to each of the others, over a range of coordinates. */
    void squaredDistances(Matrix rows, Tiles others, int from, int to, Matrix out);

    /** Fills {@code out} with the L1 distance from each row to each of the others, over a range of coordinates. */
    void manhattanDistances(Matrix rows, Tiles others, int from, int to, Matrix out);

    /** Replaces each v by {@code offset + (1 + slope r) exp(-r)}, where {@code r = min(rate v, MAX_EXPONENT)}. */
    void decay(double[] values, int length, double rate, double slope, double offset);

    /** {@code c += factor a}. */
    void addScaled(double factor, double[] a, int aAt, double[] c, int cAt, int length);

    /** Reads no padding. */
    double dot(double[] a, int aAt, double[] b, int bAt, int length);

    /** Past this a decay is nothing beside 1, and stopping here keeps products clear of slow subnormals. */
    double MAX_EXPONENT = 100;
}
