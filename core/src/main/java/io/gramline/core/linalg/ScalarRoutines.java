package io.gramline.core.linalg;

/** The twin of {@link VectorRoutines} for JVMs and processors that cannot run it well. */
final class ScalarRoutines implements Routines {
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
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < columns; j += 4) {
                double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
                for (int k = 0, p = aAt + i * aRowStep, q = bAt + j; k < depth; k++, p += aDepthStep, q += bStride) {
                    double x = a[p];
                    s0 += x * b[q];
                    s1 += x * b[q + 1];
                    s2 += x * b[q + 2];
                    s3 += x * b[q + 3];
                }
                int at = cAt + i * cStride + j;
                c[at] = keep * c[at] + factor * s0;
                c[at + 1] = keep * c[at + 1] + factor * s1;
                c[at + 2] = keep * c[at + 2] + factor * s2;
                c[at + 3] = keep * c[at + 3] + factor * s3;
            }
        }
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
            for (int j = 0; j < out.columns(); j++) {
                double sum = 0;
                for (int k = from; k < to; k++) {
                    double gap = rows.get(i, k) - others.data[others.start(j) + k * Tiles.POINTS];
                    sum += squared ? gap * gap : Math.abs(gap);
                }
                out.set(i, j, sum);
            }
        }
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
