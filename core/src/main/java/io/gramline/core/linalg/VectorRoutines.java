package io.gramline.core.linalg;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Register tiles on the Vector API.
 *
 * <p>Each tile is a small method of its own that passes no vector in or out: C2 puts a vector on the heap as soon as
 * it crosses a call that is not inlined. That is also why the tiles are written out, with no helper: one
 * that only wrapped a load ran past the inlining budget and halved their speed.
 */
final class VectorRoutines implements Routines {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED.length() > Matrix.PADDING
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length(), GROUP = 4 * LANES;

    /** Sixteen accumulators need 32 registers, which AVX2 lacks. */
    private static final boolean WIDE_TILES = LANES != 4;

    /** Keeps the panel of b that every tile of a column reads inside the L1 cache. */
    private static final int PANEL_DEPTH = 64;

    /** With few columns, reading a from memory takes longest, and whole rows prefetch best. */
    private static final int NARROW_PANEL_DEPTH = 1024;

    private static final double LOG2_E = 1.4426950408889634, LOG2_E_REST = 2.0355273740931033e-17;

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
        int panelDepth = aDepthStep == 1 && columns <= 2 * Matrix.PADDING ? NARROW_PANEL_DEPTH : PANEL_DEPTH;
        for (int k = 0; k == 0 || k < depth; k += panelDepth) {
            int panel = Math.min(panelDepth, depth - k);
            double kept = k == 0 ? keep : 1;
            for (int j = 0; j < columns; ) {
                int left = (columns - j + LANES - 1) / LANES;
                int vectors = left >= 4 && (WIDE_TILES || rows < 4) ? 4 : Math.min(left, 2);
                int q = bAt + k * bStride + j;
                for (int i = 0; i < rows; ) {
                    int p = aAt + i * aRowStep + k * aDepthStep, at = cAt + i * cStride + j;
                    if (rows - i >= 8 && vectors == 1) {
                        tile8x1(factor, a, p, aRowStep, aDepthStep, b, q, bStride, kept, c, at, cStride, panel);
                        i += 8;
                    } else if (rows - i >= 4 && vectors == 4) {
                        tile4x4(factor, a, p, aRowStep, aDepthStep, b, q, bStride, kept, c, at, cStride, panel);
                        i += 4;
                    } else if (rows - i >= 4 && vectors == 2) {
                        tile4x2(factor, a, p, aRowStep, aDepthStep, b, q, bStride, kept, c, at, cStride, panel);
                        i += 4;
                    } else if (vectors == 4) {
                        tile1x4(factor, a, p, aDepthStep, b, q, bStride, kept, c, at, panel);
                        i++;
                    } else {
                        for (int v = 0; v < vectors * LANES; v += LANES) {
                            tile1x1(factor, a, p, aDepthStep, b, q + v, bStride, kept, c, at + v, panel);
                        }
                        i++;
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
        DoubleVector s00 = broadcast(SPECIES, 0.0),
                s01 = s00,
                s02 = s00,
                s03 = s00,
                s10 = s00,
                s11 = s00,
                s12 = s00,
                s13 = s00;
        DoubleVector s20 = s00, s21 = s00, s22 = s00, s23 = s00, s30 = s00, s31 = s00, s32 = s00, s33 = s00;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = fromArray(SPECIES, b, q),
                    b1 = fromArray(SPECIES, b, q + LANES),
                    b2 = fromArray(SPECIES, b, q + 2 * LANES),
                    b3 = fromArray(SPECIES, b, q + 3 * LANES);
            DoubleVector x = broadcast(SPECIES, a[p]);
            s00 = x.fma(b0, s00);
            s01 = x.fma(b1, s01);
            s02 = x.fma(b2, s02);
            s03 = x.fma(b3, s03);
            x = broadcast(SPECIES, a[p + rowStep]);
            s10 = x.fma(b0, s10);
            s11 = x.fma(b1, s11);
            s12 = x.fma(b2, s12);
            s13 = x.fma(b3, s13);
            x = broadcast(SPECIES, a[p + 2 * rowStep]);
            s20 = x.fma(b0, s20);
            s21 = x.fma(b1, s21);
            s22 = x.fma(b2, s22);
            s23 = x.fma(b3, s23);
            x = broadcast(SPECIES, a[p + 3 * rowStep]);
            s30 = x.fma(b0, s30);
            s31 = x.fma(b1, s31);
            s32 = x.fma(b2, s32);
            s33 = x.fma(b3, s33);
        }
        DoubleVector factors = broadcast(SPECIES, factor), keeps = broadcast(SPECIES, keep);
        s00.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s01.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s02.fma(factors, fromArray(SPECIES, c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s03.fma(factors, fromArray(SPECIES, c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
        at += cStride;
        s10.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s11.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s12.fma(factors, fromArray(SPECIES, c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s13.fma(factors, fromArray(SPECIES, c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
        at += cStride;
        s20.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s21.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s22.fma(factors, fromArray(SPECIES, c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s23.fma(factors, fromArray(SPECIES, c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
        at += cStride;
        s30.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s31.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s32.fma(factors, fromArray(SPECIES, c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s33.fma(factors, fromArray(SPECIES, c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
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
        DoubleVector s00 = broadcast(SPECIES, 0.0),
                s01 = s00,
                s10 = s00,
                s11 = s00,
                s20 = s00,
                s21 = s00,
                s30 = s00,
                s31 = s00;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = fromArray(SPECIES, b, q), b1 = fromArray(SPECIES, b, q + LANES);
            DoubleVector x = broadcast(SPECIES, a[p]);
            s00 = x.fma(b0, s00);
            s01 = x.fma(b1, s01);
            x = broadcast(SPECIES, a[p + rowStep]);
            s10 = x.fma(b0, s10);
            s11 = x.fma(b1, s11);
            x = broadcast(SPECIES, a[p + 2 * rowStep]);
            s20 = x.fma(b0, s20);
            s21 = x.fma(b1, s21);
            x = broadcast(SPECIES, a[p + 3 * rowStep]);
            s30 = x.fma(b0, s30);
            s31 = x.fma(b1, s31);
        }
        DoubleVector factors = broadcast(SPECIES, factor), keeps = broadcast(SPECIES, keep);
        s00.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s01.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        at += cStride;
        s10.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s11.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        at += cStride;
        s20.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s21.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        at += cStride;
        s30.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s31.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
    }

    private static void tile8x1(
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
        DoubleVector s0 = broadcast(SPECIES, 0.0), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = fromArray(SPECIES, b, q);
            s0 = broadcast(SPECIES, a[p]).fma(b0, s0);
            s1 = broadcast(SPECIES, a[p + rowStep]).fma(b0, s1);
            s2 = broadcast(SPECIES, a[p + 2 * rowStep]).fma(b0, s2);
            s3 = broadcast(SPECIES, a[p + 3 * rowStep]).fma(b0, s3);
            s4 = broadcast(SPECIES, a[p + 4 * rowStep]).fma(b0, s4);
            s5 = broadcast(SPECIES, a[p + 5 * rowStep]).fma(b0, s5);
            s6 = broadcast(SPECIES, a[p + 6 * rowStep]).fma(b0, s6);
            s7 = broadcast(SPECIES, a[p + 7 * rowStep]).fma(b0, s7);
        }
        DoubleVector factors = broadcast(SPECIES, factor), keeps = broadcast(SPECIES, keep);
        s0.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s1.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s2.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s3.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s4.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s5.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s6.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        at += cStride;
        s7.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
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
        DoubleVector s00 = broadcast(SPECIES, 0.0), s01 = s00, s02 = s00, s03 = s00;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = fromArray(SPECIES, b, q),
                    b1 = fromArray(SPECIES, b, q + LANES),
                    b2 = fromArray(SPECIES, b, q + 2 * LANES),
                    b3 = fromArray(SPECIES, b, q + 3 * LANES);
            DoubleVector x = broadcast(SPECIES, a[p]);
            s00 = x.fma(b0, s00);
            s01 = x.fma(b1, s01);
            s02 = x.fma(b2, s02);
            s03 = x.fma(b3, s03);
        }
        DoubleVector factors = broadcast(SPECIES, factor), keeps = broadcast(SPECIES, keep);
        s00.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s01.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s02.fma(factors, fromArray(SPECIES, c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        s03.fma(factors, fromArray(SPECIES, c, at + 3 * LANES).mul(keeps)).intoArray(c, at + 3 * LANES);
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
        DoubleVector s00 = broadcast(SPECIES, 0.0);
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = fromArray(SPECIES, b, q);
            DoubleVector x = broadcast(SPECIES, a[p]);
            s00 = x.fma(b0, s00);
        }
        DoubleVector factors = broadcast(SPECIES, factor), keeps = broadcast(SPECIES, keep);
        s00.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
    }

    @Override
    public void squaredDistances(Matrix rows, Tiles others, int from, int to, Matrix out) {
        double[] a = rows.data, b = others.data, c = out.data;
        int depth = to - from, paired = out.rows() & -2, wide = wideColumns(out), skipped = from * Tiles.POINTS;
        for (int j = 0; paired > 0 && j < wide; j += GROUP) {
            for (int i = 0, q = others.start(j) + skipped; i < paired; i += 2) {
                squared2x4(a, i * rows.stride + from, rows.stride, b, q, c, i * out.stride + j, out.stride, depth);
            }
        }
        // Starting where the last call ended finds those tiles still in the L1 cache, which all of them would overflow.
out.filledBackwards = !out.filledBackwards;
for (int done = 0; paired < out.rows() && done < wide; done += 2 * GROUP) {
// A group that has no partner is done twice.
int j = out.filledBackwards ? Math.max(0, wide - 2 * GROUP - done) : done;
int next = Math.min(j + GROUP, wide - GROUP), at = paired * out.stride;
            squared1x8(
                    a,
                    paired * rows.stride + from,
                    b,
                    others.start(j) + skipped,
                    others.start(next) + skipped,
                    c,
                    at + j,
                    at + next,
                    depth);
        }
        for (int j = wide; j < out.columns(); j += LANES) {
            for (int i = 0, q = others.start(j) + skipped; i < out.rows(); i++) {
                squared1(a, i * rows.stride + from, b, q, c, i * out.stride + j, depth);
            }
        }
    }

    @Override
    public void manhattanDistances(Matrix rows, Tiles others, int from, int to, Matrix out) {
        for (int j = 0, wide = wideColumns(out); j < out.columns(); j += j < wide ? GROUP : LANES) {
            for (int i = 0, q = others.start(j) + from * Tiles.POINTS; i < out.rows(); i++) {
                if (j < wide) {
                    manhattan4(
                            rows.data, i * rows.stride + from, others.data, q, out.data, i * out.stride + j, to - from);
                } else {
                    manhattan1(
                            rows.data, i * rows.stride + from, others.data, q, out.data, i * out.stride + j, to - from);
                }
            }
        }
    }

    /** The columns that fill whole groups of four vectors, with the row's padding. */
    private static int wideColumns(Matrix out) {
        return (out.columns() + LANES - 1) / GROUP * GROUP;
    }

    private static void squared2x4(
            double[] a, int p, int aStride, double[] b, int q, double[] c, int at, int cStride, int depth) {
        DoubleVector s0 = broadcast(SPECIES, 0.0), s1 = s0, s2 = s0, s3 = s0, t0 = s0, t1 = s0, t2 = s0, t3 = s0;
        for (int k = 0; k < depth; k++, q += Tiles.POINTS) {
            DoubleVector x = broadcast(SPECIES, a[p + k]), y = broadcast(SPECIES, a[p + aStride + k]);
            DoubleVector point = fromArray(SPECIES, b, q);
            DoubleVector gap = point.sub(x);
            s0 = gap.fma(gap, s0);
            gap = point.sub(y);
            t0 = gap.fma(gap, t0);
            point = fromArray(SPECIES, b, q + LANES);
            gap = point.sub(x);
            s1 = gap.fma(gap, s1);
            gap = point.sub(y);
            t1 = gap.fma(gap, t1);
            point = fromArray(SPECIES, b, q + 2 * LANES);
            gap = point.sub(x);
            s2 = gap.fma(gap, s2);
            gap = point.sub(y);
            t2 = gap.fma(gap, t2);
            point = fromArray(SPECIES, b, q + 3 * LANES);
            gap = point.sub(x);
            s3 = gap.fma(gap, s3);
            gap = point.sub(y);
            t3 = gap.fma(gap, t3);
        }
        s0.intoArray(c, at);
        s1.intoArray(c, at + LANES);
        s2.intoArray(c, at + 2 * LANES);
        s3.intoArray(c, at + 3 * LANES);
        t0.intoArray(c, at + cStride);
        t1.intoArray(c, at + cStride + LANES);
        t2.intoArray(c, at + cStride + 2 * LANES);
        t3.intoArray(c, at + cStride + 3 * LANES);
    }

    private static void squared1x8(
            double[] a, int p, double[] b, int q, int r, double[] c, int at, int next, int depth) {
        DoubleVector s0 = broadcast(SPECIES, 0.0), s1 = s0, s2 = s0, s3 = s0, t0 = s0, t1 = s0, t2 = s0, t3 = s0;
        for (int k = 0; k < depth; k++, q += Tiles.POINTS, r += Tiles.POINTS) {
            DoubleVector x = broadcast(SPECIES, a[p + k]);
            DoubleVector gap = fromArray(SPECIES, b, q).sub(x);
            s0 = gap.fma(gap, s0);
            gap = fromArray(SPECIES, b, q + LANES).sub(x);
            s1 = gap.fma(gap, s1);
            gap = fromArray(SPECIES, b, q + 2 * LANES).sub(x);
            s2 = gap.fma(gap, s2);
            gap = fromArray(SPECIES, b, q + 3 * LANES).sub(x);
            s3 = gap.fma(gap, s3);
            gap = fromArray(SPECIES, b, r).sub(x);
            t0 = gap.fma(gap, t0);
            gap = fromArray(SPECIES, b, r + LANES).sub(x);
            t1 = gap.fma(gap, t1);
            gap = fromArray(SPECIES, b, r + 2 * LANES).sub(x);
            t2 = gap.fma(gap, t2);
            gap = fromArray(SPECIES, b, r + 3 * LANES).sub(x);
            t3 = gap.fma(gap, t3);
        }
        s0.intoArray(c, at);
        s1.intoArray(c, at + LANES);
        s2.intoArray(c, at + 2 * LANES);
        s3.intoArray(c, at + 3 * LANES);
        t0.intoArray(c, next);
        t1.intoArray(c, next + LANES);
        t2.intoArray(c, next + 2 * LANES);
        t3.intoArray(c, next + 3 * LANES);
    }

    private static void squared1(double[] a, int p, double[] b, int q, double[] c, int at, int depth) {
        DoubleVector s0 = broadcast(SPECIES, 0.0);
        for (int k = 0; k < depth; k++, q += Tiles.POINTS) {
            DoubleVector x = broadcast(SPECIES, a[p + k]);
            DoubleVector gap0 = fromArray(SPECIES, b, q).sub(x);
            s0 = gap0.fma(gap0, s0);
        }
        s0.intoArray(c, at);
    }

    private static void manhattan4(double[] a, int p, double[] b, int q, double[] c, int at, int depth) {
        DoubleVector s0 = broadcast(SPECIES, 0.0), s1 = s0, s2 = s0, s3 = s0;
        for (int k = 0; k < depth; k++, q += Tiles.POINTS) {
            DoubleVector x = broadcast(SPECIES, a[p + k]);
            s0 = s0.add(fromArray(SPECIES, b, q).sub(x).abs());
            s1 = s1.add(fromArray(SPECIES, b, q + LANES).sub(x).abs());
            s2 = s2.add(fromArray(SPECIES, b, q + 2 * LANES).sub(x).abs());
            s3 = s3.add(fromArray(SPECIES, b, q + 3 * LANES).sub(x).abs());
        }
        s0.intoArray(c, at);
        s1.intoArray(c, at + LANES);
        s2.intoArray(c, at + 2 * LANES);
        s3.intoArray(c, at + 3 * LANES);
    }

    private static void manhattan1(double[] a, int p, double[] b, int q, double[] c, int at, int depth) {
        DoubleVector s0 = broadcast(SPECIES, 0.0);
        for (int k = 0; k < depth; k++, q += Tiles.POINTS) {
            DoubleVector x = broadcast(SPECIES, a[p + k]);
            s0 = s0.add(fromArray(SPECIES, b, q).sub(x).abs());
        }
        s0.intoArray(c, at);
    }

    /** exp(-r) = 2^n 2^f with |f| at most a half, where an economised series of degree 10 is within 6e-16. */
    @Override
    public void decay(double[] values, int length, double rate, double slope, double offset) {
        double toBase2 = -rate * LOG2_E, rest = Math.fma(-rate, LOG2_E, -toBase2) - rate * LOG2_E_REST;
        DoubleVector high = broadcast(SPECIES, toBase2),
                low = broadcast(SPECIES, rest),
                rounder = broadcast(SPECIES, ROUNDER);
        DoubleVector one = broadcast(SPECIES, 1.0), most = broadcast(SPECIES, MAX_EXPONENT / rate);
        DoubleVector slopes = broadcast(SPECIES, slope * rate), offsets = broadcast(SPECIES, offset);
        DoubleVector c1 = broadcast(SPECIES, 0.6931471805599462), c2 = broadcast(SPECIES, 0.24022650695910097);
        DoubleVector c3 = broadcast(SPECIES, 0.05550410866465165), c4 = broadcast(SPECIES, 0.009618129107606887);
        DoubleVector c5 = broadcast(SPECIES, 0.001333355820079878), c6 = broadcast(SPECIES, 1.5403530441738847e-4);
        DoubleVector c7 = broadcast(SPECIES, 1.5252672922171308e-5), c8 = broadcast(SPECIES, 1.3215442586429446e-6);
        DoubleVector c9 = broadcast(SPECIES, 1.020590594966105e-7), c10 = broadcast(SPECIES, 7.0725862145606216e-9);
        for (int i = 0; i < length; i += LANES) {
            DoubleVector v = fromArray(SPECIES, values, i);
            v = v.blend(most, v.compare(VectorOperators.GT, most));
            DoubleVector rounded = v.fma(high, rounder);
            DoubleVector f = v.fma(low, v.fma(high, rounder.sub(rounded))), square = f.mul(f);
            // Two short chains, since one long one would leave the multipliers waiting.
            DoubleVector even = c10.fma(square, c8)
                    .fma(square, c6)
                    .fma(square, c4)
                    .fma(square, c2)
                    .fma(square, one);
            DoubleVector odd =
                    c9.fma(square, c7).fma(square, c5).fma(square, c3).fma(square, c1);
            DoubleVector power = rounded.reinterpretAsLongs()
                    .lanewise(VectorOperators.LSHL, 52)
                    .reinterpretAsDoubles();
            odd.fma(f, even).fma(power.mul(v.fma(slopes, one)), offsets).intoArray(values, i);
        }
    }

    @Override
    public double dot(double[] a, int aAt, double[] b, int bAt, int length) {
        DoubleVector even = broadcast(SPECIES, 0.0), odd = even;
        int i = 0;
        for (; i <= length - 2 * LANES; i += 2 * LANES) {
            even = fromArray(SPECIES, a, aAt + i).fma(fromArray(SPECIES, b, bAt + i), even);
            odd = fromArray(SPECIES, a, aAt + i + LANES).fma(fromArray(SPECIES, b, bAt + i + LANES), odd);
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
        DoubleVector factors = broadcast(SPECIES, factor);
        for (int i = 0; i < length; i += LANES) {
            fromArray(SPECIES, a, aAt + i)
                    .fma(factors, fromArray(SPECIES, c, cAt + i))
                    .intoArray(c, cAt + i);
        }
    }
}
