package io.gramline.core.linalg;

/** The twin of {@link VectorRoutines} for JVMs and processors that cannot run it well. */
final class ScalarRoutines implements Routines {
    /** Keeps what neighbouring tiles share inside the L1 cache. */
    private static final int PANEL_DEPTH = 64;

    @Override
    public void multiplyAdd(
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
            int depth) {
        for (int k = 0; k == 0 || k < depth; k += PANEL_DEPTH) {
            for (int j = 0; j < columns; j += 4) {
                for (int i = 0; i < rows; i += 2) {
                    tile2x4(
                            factor,
                            a,
                            aAt + i * aRowStep + k * aDepthStep,
                            i + 1 < rows ? aRowStep : 0,
                            aDepthStep,
                            b,
                            bAt + k * bStride + j,
                            bStride,
                            k == 0 ? keep : 1,
                            c,
                            cAt + i * cStride + j,
                            i + 1 < rows ? cStride : 0,
                            Math.min(PANEL_DEPTH, depth - k));
                }
            }
        }
    }

    /** With a stride of 0 it does one row. */
    private static void tile2x4(
            double factor,
            double[] a,
            int p,
            int rowStep,
            int depthStep,
            double[] b,
            int q,
            int bStride,
            double keep,
            double[] c,
            int at,
            int cStride,
            int depth) {
        double s0 = 0, s1 = 0, s2 = 0, s3 = 0, t0 = 0, t1 = 0, t2 = 0, t3 = 0;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            double x = a[p], y = a[p + rowStep], b0 = b[q], b3 = b[q + 3], b1 = b[q + 1], b2 = b[q + 2];
            s0 += x * b0;
            s1 += x * b1;
            s2 += x * b2;
            s3 += x * b3;
            t0 += y * b0;
            t1 += y * b1;
            t2 += y * b2;
            t3 += y * b3;
        }
        store(factor, s0, s1, s2, s3, keep, c, at);
        if (cStride > 0) {
            store(factor, t0, t1, t2, t3, keep, c, at + cStride);
        }
    }

    private static void store(
            double factor, double s0, double s1, double s2, double s3, double keep, double[] c, int at) {
        c[at] = keep * c[at] + factor * s0;
        c[at + 1] = keep * c[at + 1] + factor * s1;
        c[at + 2] = keep * c[at + 2] + factor * s2;
        c[at + 3] = keep * c[at + 3] + factor * s3;
    }

    @Override
    public void squaredDistances(Matrix rows, Tiles others, int from, int to, Matrix out) {
        distances(rows, others, from, to, out, true);
    }

    @Override
    public void manhattanDistances(Matrix rows, Tiles others, int from, int to, Matrix out) {
        distances(rows, others, from, to, out, false);
    }

    private static void distances(Matrix rows, Tiles others, int from, int to, Matrix out, boolean squared) {
        for (int i = 0; i < out.rows(); i++) {
            for (int j = 0; j < out.columns(); j += 4) {
                double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
                for (int k = from, q = others.start(j) + from * Tiles.POINTS; k < to; k++, q += Tiles.POINTS) {
                    double x = rows.get(i, k);
                    s0 += size(others.data[q] - x, squared);
                    s1 += size(others.data[q + 1] - x, squared);
                    s2 += size(others.data[q + 2] - x, squared);
                    s3 += size(others.data[q + 3] - x, squared);
                }
                out.set(i, j, s0);
                out.set(i, j + 1, s1);
                out.set(i, j + 2, s2);
                out.set(i, j + 3, s3);
            }
        }
    }

    private static double size(double gap, boolean squared) {
        return squared ? gap * gap : Math.abs(gap);
    }

    @Override
    public void decay(double[] values, int length, double rate, double slope, double offset) {
        for (int i = 0; i < length; i++) {
            double r = Math.min(rate * values[i], MAX_EXPONENT);
            values[i] = offset + (1 + slope * r) * Math.exp(-r);
        }
    }

    @Override
    public void addScaled(double factor, double[] a, int aAt, double[] c, int cAt, int length) {
        for (int i = 0; i < length; i++) {
            c[cAt + i] += factor * a[aAt + i];
        }
    }

    @Override
    public double dot(double[] a, int aAt, double[] b, int bAt, int length) {
        double sum = 0;
        for (int i = 0; i < length; i++) {
            sum += a[aAt + i] * b[bAt + i];
        }
        return sum;
    }
}
