package io.gramline.core.linalg;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Register tiles on the Vector API.
 *
 * <p>Each tile is a small method of its own that passes no vector in or out: C2 puts a vector on the heap as soon as
 * it crosses a call that is not inlined. That is also why the tiles are written out and not shared.
 */
final class VectorRoutines implements Routines {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED.length() > Matrix.PADDING
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    /** Sixteen accumulators need 32 registers, which AVX2 lacks. */
    private static final boolean WIDE_TILES = LANES != 4;

    /** Keeps the panel of b that every tile of a column reads inside the L1 cache. */
    private static final int PANEL_DEPTH = 64;

    private static final double LOG2_E = 1.4426950408889634;
    private static final double LN2_HIGH = 0.6931471803691238;
    private static final double LN2_LOW = 1.9082149292705877e-10;

    /** Adding it rounds to an integer n and leaves n + 1023, the exponent field of 2^n, in the low bits. */
    private static final double ROUNDER = 0x1.8p52 + 1023;

    static int bits() {
        return SPECIES.vectorBitSize();
    }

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
            int panel = Math.min(PANEL_DEPTH, depth - k);
            double kept = k == 0 ? keep : 1;
            for (int j = 0; j < columns; ) {
                int left = (columns - j + LANES - 1) / LANES;
                int vectors = left >= 4 && WIDE_TILES ? 4 : Math.min(left, 2);
                int q = bAt + k * bStride + j;
                int i = 0;
                for (; i + 4 <= rows; i += 4) {
                    int p = aAt + i * aRowStep + k * aDepthStep;
                    int at = cAt + i * cStride + j;
                    if (vectors == 4) {
                        tile4x4(factor, a, p, aRowStep, aDepthStep, b, q, bStride, kept, c, at, cStride, panel);
                    } else if (vectors == 2) {
                        tile4x2(factor, a, p, aRowStep, aDepthStep, b, q, bStride, kept, c, at, cStride, panel);
                    } else {
                        tile4x1(factor, a, p, aRowStep, aDepthStep, b, q, bStride, kept, c, at, cStride, panel);
                    }
                }
                for (; i < rows; i++) {
                    int p = aAt + i * aRowStep + k * aDepthStep;
                    int at = cAt + i * cStride + j;
                    if (vectors == 4) {
                        tile1x4(factor, a, p, aDepthStep, b, q, bStride, kept, c, at, panel);
                    } else {
                        for (int v = 0; v < vectors * LANES; v += LANES) {
                            tile1x1(factor, a, p, aDepthStep, b, q + v, bStride, kept, c, at + v, panel);
                        }
                    }
                }
                j += vectors * LANES;
            }
        }
    }

    private static void tile4x4(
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
        DoubleVector s00 = splat(0), s01 = s00, s02 = s00, s03 = s00, s10 = s00, s11 = s00, s12 = s00, s13 = s00;
        DoubleVector s20 = s00, s21 = s00, s22 = s00, s23 = s00, s30 = s00, s31 = s00, s32 = s00, s33 = s00;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = load(b, q),
                    b1 = load(b, q + LANES),
                    b2 = load(b, q + 2 * LANES),
                    b3 = load(b, q + 3 * LANES);
            DoubleVector x = splat(a[p]);
            s00 = x.fma(b0, s00);
            s01 = x.fma(b1, s01);
            s02 = x.fma(b2, s02);
            s03 = x.fma(b3, s03);
            x = splat(a[p + rowStep]);
            s10 = x.fma(b0, s10);
            s11 = x.fma(b1, s11);
            s12 = x.fma(b2, s12);
            s13 = x.fma(b3, s13);
            x = splat(a[p + 2 * rowStep]);
            s20 = x.fma(b0, s20);
            s21 = x.fma(b1, s21);
            s22 = x.fma(b2, s22);
            s23 = x.fma(b3, s23);
            x = splat(a[p + 3 * rowStep]);
            s30 = x.fma(b0, s30);
            s31 = x.fma(b1, s31);
            s32 = x.fma(b2, s32);
            s33 = x.fma(b3, s33);
        }
        DoubleVector factors = splat(factor), keeps = splat(keep);
        s00.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        s01.fma(factors, load(c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s02.fma(factors, load(c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s03.fma(factors, load(c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
        at += cStride;
        s10.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        s11.fma(factors, load(c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s12.fma(factors, load(c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s13.fma(factors, load(c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
        at += cStride;
        s20.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        s21.fma(factors, load(c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s22.fma(factors, load(c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s23.fma(factors, load(c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
        at += cStride;
        s30.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        s31.fma(factors, load(c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s32.fma(factors, load(c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s33.fma(factors, load(c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
    }

    private static void tile4x2(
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
        DoubleVector s00 = splat(0), s01 = s00, s10 = s00, s11 = s00, s20 = s00, s21 = s00, s30 = s00, s31 = s00;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = load(b, q), b1 = load(b, q + LANES);
            DoubleVector x = splat(a[p]);
            s00 = x.fma(b0, s00);
            s01 = x.fma(b1, s01);
            x = splat(a[p + rowStep]);
            s10 = x.fma(b0, s10);
            s11 = x.fma(b1, s11);
            x = splat(a[p + 2 * rowStep]);
            s20 = x.fma(b0, s20);
            s21 = x.fma(b1, s21);
            x = splat(a[p + 3 * rowStep]);
            s30 = x.fma(b0, s30);
            s31 = x.fma(b1, s31);
        }
        DoubleVector factors = splat(factor), keeps = splat(keep);
        s00.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        s01.fma(factors, load(c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        at += cStride;
        s10.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        s11.fma(factors, load(c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        at += cStride;
        s20.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        s21.fma(factors, load(c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        at += cStride;
        s30.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        s31.fma(factors, load(c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
    }

    private static void tile4x1(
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
        DoubleVector s00 = splat(0), s10 = s00, s20 = s00, s30 = s00;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = load(b, q);
            DoubleVector x = splat(a[p]);
            s00 = x.fma(b0, s00);
            x = splat(a[p + rowStep]);
            s10 = x.fma(b0, s10);
            x = splat(a[p + 2 * rowStep]);
            s20 = x.fma(b0, s20);
            x = splat(a[p + 3 * rowStep]);
            s30 = x.fma(b0, s30);
        }
        DoubleVector factors = splat(factor), keeps = splat(keep);
        s00.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s10.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s20.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s30.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
    }

    private static void tile1x4(
            double factor,
            double[] a,
            int p,
            int depthStep,
            double[] b,
            int q,
            int bStride,
            double keep,
            double[] c,
            int at,
            int depth) {
        DoubleVector s00 = splat(0), s01 = s00, s02 = s00, s03 = s00;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = load(b, q),
                    b1 = load(b, q + LANES),
                    b2 = load(b, q + 2 * LANES),
                    b3 = load(b, q + 3 * LANES);
            DoubleVector x = splat(a[p]);
            s00 = x.fma(b0, s00);
            s01 = x.fma(b1, s01);
            s02 = x.fma(b2, s02);
            s03 = x.fma(b3, s03);
        }
        DoubleVector factors = splat(factor), keeps = splat(keep);
        s00.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
        s01.fma(factors, load(c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s02.fma(factors, load(c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s03.fma(factors, load(c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
    }

    private static void tile1x1(
            double factor,
            double[] a,
            int p,
            int depthStep,
            double[] b,
            int q,
            int bStride,
            double keep,
            double[] c,
            int at,
            int depth) {
        DoubleVector s00 = splat(0);
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = load(b, q);
            DoubleVector x = splat(a[p]);
            s00 = x.fma(b0, s00);
        }
        DoubleVector factors = splat(factor), keeps = splat(keep);
        s00.fma(factors, load(c, at).mul(keeps)).intoArray(c, at);
    }

    @Override
    public void squaredDistances(Matrix rows, Matrix columns, Matrix out) {
        distances(rows, columns, out, true);
    }

    @Override
    public void manhattanDistances(Matrix rows, Matrix columns, Matrix out) {
        distances(rows, columns, out, false);
    }

    private static void distances(Matrix rows, Matrix columns, Matrix out, boolean squared) {
        double[] a = rows.data, b = columns.data, c = out.data;
        int depth = columns.rows(), stride = columns.stride;
        for (int j = 0; j < out.columns(); ) {
            boolean wide = out.columns() - j > 3 * LANES;
            for (int i = 0; i < out.rows(); i++) {
                int p = i * rows.stride, at = i * out.stride + j;
                if (squared && wide) {
                    squared4(a, p, b, j, stride, c, at, depth);
                } else if (squared) {
                    squared1(a, p, b, j, stride, c, at, depth);
                } else if (wide) {
                    manhattan4(a, p, b, j, stride, c, at, depth);
                } else {
                    manhattan1(a, p, b, j, stride, c, at, depth);
                }
            }
            j += wide ? 4 * LANES : LANES;
        }
    }

    private static void squared4(double[] a, int p, double[] b, int q, int bStride, double[] c, int at, int depth) {
        DoubleVector s0 = splat(0), s1 = s0, s2 = s0, s3 = s0;
        for (int k = 0; k < depth; k++, q += bStride) {
            DoubleVector x = splat(a[p + k]);
            DoubleVector gap0 = load(b, q).sub(x);
            s0 = gap0.fma(gap0, s0);
            DoubleVector gap1 = load(b, q + LANES).sub(x);
            s1 = gap1.fma(gap1, s1);
            DoubleVector gap2 = load(b, q + 2 * LANES).sub(x);
            s2 = gap2.fma(gap2, s2);
            DoubleVector gap3 = load(b, q + 3 * LANES).sub(x);
            s3 = gap3.fma(gap3, s3);
        }
        s0.intoArray(c, at);
        s1.intoArray(c, at + LANES);
        s2.intoArray(c, at + 2 * LANES);
        s3.intoArray(c, at + 3 * LANES);
    }

    private static void squared1(double[] a, int p, double[] b, int q, int bStride, double[] c, int at, int depth) {
        DoubleVector s0 = splat(0);
        for (int k = 0; k < depth; k++, q += bStride) {
            DoubleVector x = splat(a[p + k]);
            DoubleVector gap0 = load(b, q).sub(x);
            s0 = gap0.fma(gap0, s0);
        }
        s0.intoArray(c, at);
    }

    private static void manhattan4(double[] a, int p, double[] b, int q, int bStride, double[] c, int at, int depth) {
        DoubleVector s0 = splat(0), s1 = s0, s2 = s0, s3 = s0;
        for (int k = 0; k < depth; k++, q += bStride) {
            DoubleVector x = splat(a[p + k]);
            s0 = s0.add(load(b, q).sub(x).abs());
            s1 = s1.add(load(b, q + LANES).sub(x).abs());
            s2 = s2.add(load(b, q + 2 * LANES).sub(x).abs());
            s3 = s3.add(load(b, q + 3 * LANES).sub(x).abs());
        }
        s0.intoArray(c, at);
        s1.intoArray(c, at + LANES);
        s2.intoArray(c, at + 2 * LANES);
        s3.intoArray(c, at + 3 * LANES);
    }

    private static void manhattan1(double[] a, int p, double[] b, int q, int bStride, double[] c, int at, int depth) {
        DoubleVector s0 = splat(0);
        for (int k = 0; k < depth; k++, q += bStride) {
            DoubleVector x = splat(a[p + k]);
            s0 = s0.add(load(b, q).sub(x).abs());
        }
        s0.intoArray(c, at);
    }

    /** exp(-r) = 2^n exp(t) with |t| at most ln(2) / 2, where twelve terms of the series reach rounding error. */
    @Override
    public void decay(double[] values, int length, double rate, double slope, double offset) {
        DoubleVector one = splat(1), slopes = splat(slope), offsets = splat(offset), most = splat(MAX_EXPONENT);
        DoubleVector rounder = splat(ROUNDER), log2e = splat(-LOG2_E), high = splat(-LN2_HIGH), low = splat(-LN2_LOW);
        DoubleVector c2 = splat(1.0 / 2), c3 = splat(1.0 / 6), c4 = splat(1.0 / 24), c5 = splat(1.0 / 120);
        DoubleVector c6 = splat(1.0 / 720), c7 = splat(1.0 / 5040), c8 = splat(1.0 / 40320);
        DoubleVector c9 = splat(1.0 / 362880), c10 = splat(1.0 / 3628800), c11 = splat(1.0 / 39916800);
        DoubleVector c12 = splat(1.0 / 479001600), rates = splat(rate);
        for (int i = 0; i < length; i += LANES) {
            DoubleVector r = load(values, i).mul(rates);
            r = r.blend(most, r.compare(VectorOperators.GT, most));
            DoubleVector rounded = r.fma(log2e, rounder);
            DoubleVector n = rounded.sub(rounder);
            DoubleVector t = n.fma(low, n.fma(high, r.neg()));
            DoubleVector series =
                    c12.fma(t, c11).fma(t, c10).fma(t, c9).fma(t, c8).fma(t, c7).fma(t, c6);
            series = series.fma(t, c5)
                    .fma(t, c4)
                    .fma(t, c3)
                    .fma(t, c2)
                    .fma(t, one)
                    .fma(t, one);
            DoubleVector power = rounded.reinterpretAsLongs()
                    .lanewise(VectorOperators.LSHL, 52)
                    .reinterpretAsDoubles();
            series.mul(power).fma(r.fma(slopes, one), offsets).intoArray(values, i);
        }
    }

    @Override
    public double dot(double[] a, int aAt, double[] b, int bAt, int length) {
        DoubleVector even = splat(0), odd = even;
        int i = 0;
        for (; i <= length - 2 * LANES; i += 2 * LANES) {
            even = load(a, aAt + i).fma(load(b, bAt + i), even);
            odd = load(a, aAt + i + LANES).fma(load(b, bAt + i + LANES), odd);
        }
        // reduceLanes would add in an order that depends on the JIT tier.
        DoubleVector lanes = even.add(odd);
        double sum = lanes.lane(0) + lanes.lane(1);
        if (LANES >= 4) {
            sum += lanes.lane(2) + lanes.lane(3);
        }
        if (LANES >= 8) {
            sum += (lanes.lane(4) + lanes.lane(5)) + (lanes.lane(6) + lanes.lane(7));
        }
        for (; i < length; i++) {
            sum += a[aAt + i] * b[bAt + i];
        }
        return sum;
    }

    @Override
    public void addScaled(double factor, double[] a, int aAt, double[] c, int cAt, int length) {
        DoubleVector factors = splat(factor);
        for (int i = 0; i < length; i += LANES) {
            load(a, aAt + i).fma(factors, load(c, cAt + i)).intoArray(c, cAt + i);
        }
    }

    private static DoubleVector load(double[] values, int at) {
        return DoubleVector.fromArray(SPECIES, values, at);
    }

    private static DoubleVector splat(double value) {
        return DoubleVector.broadcast(SPECIES, value);
    }
}
