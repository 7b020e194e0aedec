package io.gramline.core.linalg;

import static io.gramline.core.linalg.VectorRoutines.LANES;
import static io.gramline.core.linalg.VectorRoutines.SPECIES;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.DoubleVector;

/** The tiles of a matrix product, each named for its rows and its vectors of columns. */
final class VectorProducts {
    /** Sixteen accumulators need 32 registers, which AVX2 lacks. */
    private static final boolean WIDE_TILES = LANES != 4;

    /** Keeps the panel of b that every tile of a column reads inside the L1 cache. */
    private static final int PANEL_DEPTH = 64;

    /** With few columns, reading a from memory takes longest, and whole rows prefetch best. */
    private static final int NARROW_PANEL_DEPTH = 1024;

    /** Narrow tiles pass over a more often, so they finish a band of so few rows that it stays in the cache. */
    private static final int BAND_ROWS = 32;

    /** A product this shallow waits for c, which is prefetched well only in bands of a few rows. */
    private static final int SHALLOW_DEPTH = 16, SHALLOW_BAND_ROWS = 8;

    private VectorProducts() {}

    static void multiplyAdd(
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
        int bandRows = depth <= SHALLOW_DEPTH ? SHALLOW_BAND_ROWS : WIDE_TILES ? rows : BAND_ROWS;
        for (int k = 0; k == 0 || k < depth; k += panelDepth) {
            for (int i = 0; i < rows; i += bandRows) {
                band(
                        factor,
                        a,
                        aAt + i * aRowStep + k * aDepthStep,
                        aRowStep,
                        aDepthStep,
                        b,
                        bAt + k * bStride,
                        bStride,
                        k == 0 ? keep : 1,
                        c,
                        cAt + i * cStride,
                        cStride,
                        Math.min(bandRows, rows - i),
                        columns,
                        Math.min(panelDepth, depth - k));
            }
        }
    }

    private static void band(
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
        for (int j = 0; j < columns; ) {
            int vectors = tileWidth((columns - j + LANES - 1) / LANES, rows), q = bAt + j;
            for (int i = 0; i < rows; ) {
                int p = aAt + i * aRowStep, at = cAt + i * cStride + j;
                if (rows - i >= 8 && vectors == 1) {
                    tile8x1(factor, a, p, aRowStep, aDepthStep, b, q, bStride, keep, c, at, cStride, depth);
                    i += 8;
                } else if (rows - i >= 4 && vectors == 4) {
                    tile4x4(factor, a, p, aRowStep, aDepthStep, b, q, bStride, keep, c, at, cStride, depth);
                    i += 4;
                } else if (rows - i >= 4 && vectors == 3) {
                    tile4x3(factor, a, p, aRowStep, aDepthStep, b, q, bStride, keep, c, at, cStride, depth);
                    i += 4;
                } else if (rows - i >= 4 && vectors == 2) {
                    tile4x2(factor, a, p, aRowStep, aDepthStep, b, q, bStride, keep, c, at, cStride, depth);
                    i += 4;
                } else if (vectors == 4) {
                    tile1x4(factor, a, p, aDepthStep, b, q, bStride, keep, c, at, depth);
                    i++;
                } else {
                    for (int v = 0; v < vectors * LANES; v += LANES) {
                        tile1x1(factor, a, p, aDepthStep, b, q + v, bStride, keep, c, at + v, depth);
                    }
                    i++;
                }
            }
            j += vectors * LANES;
        }
    }

    private static int tileWidth(int vectorsLeft, int rows) {
        if (vectorsLeft >= 4 && (WIDE_TILES || rows < 4)) {
            return 4;
        }
        // Two and two are faster than three and one.
        return WIDE_TILES || vectorsLeft == 4 ? Math.min(vectorsLeft, 2) : Math.min(vectorsLeft, 3);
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

    private static void tile4x3(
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
        DoubleVector s00 = broadcast(SPECIES, 0.0), s01 = s00, s02 = s00, s10 = s00, s11 = s00, s12 = s00;
        DoubleVector s20 = s00, s21 = s00, s22 = s00, s30 = s00, s31 = s00, s32 = s00;
        for (int k = 0; k < depth; k++, p += depthStep, q += bStride) {
            DoubleVector b0 = fromArray(SPECIES, b, q),
                    b1 = fromArray(SPECIES, b, q + LANES),
                    b2 = fromArray(SPECIES, b, q + 2 * LANES);
            DoubleVector x = broadcast(SPECIES, a[p]);
            s00 = x.fma(b0, s00);
            s01 = x.fma(b1, s01);
            s02 = x.fma(b2, s02);
            x = broadcast(SPECIES, a[p + rowStep]);
            s10 = x.fma(b0, s10);
            s11 = x.fma(b1, s11);
            s12 = x.fma(b2, s12);
            x = broadcast(SPECIES, a[p + 2 * rowStep]);
            s20 = x.fma(b0, s20);
            s21 = x.fma(b1, s21);
            s22 = x.fma(b2, s22);
            x = broadcast(SPECIES, a[p + 3 * rowStep]);
            s30 = x.fma(b0, s30);
            s31 = x.fma(b1, s31);
            s32 = x.fma(b2, s32);
        }
        DoubleVector factors = broadcast(SPECIES, factor), keeps = broadcast(SPECIES, keep);
        s00.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s01.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s02.fma(factors, fromArray(SPECIES, c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        at += cStride;
        s10.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s11.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s12.fma(factors, fromArray(SPECIES, c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        at += cStride;
        s20.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s21.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s22.fma(factors, fromArray(SPECIES, c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
        at += cStride;
        s30.fma(factors, fromArray(SPECIES, c, at).mul(keeps)).intoArray(c, at);
        s31.fma(factors, fromArray(SPECIES, c, at + LANES).mul(keeps)).intoArray(c, at + LANES);
        s32.fma(factors, fromArray(SPECIES, c, at + 2 * LANES).mul(keeps)).intoArray(c, at + 2 * LANES);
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
}
