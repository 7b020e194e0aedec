package io.gramline.core.linalg;

import static io.gramline.core.linalg.VectorRoutines.LANES;
import static io.gramline.core.linalg.VectorRoutines.SPECIES;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.DoubleVector;

/** The tiles of a matrix of distances. */
final class VectorDistances {
    private static final int GROUP = 4 * LANES;

    private VectorDistances() {}

    static void squared(Matrix rows, Tiles others, int from, int to, Matrix out) {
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

    static void manhattan(Matrix rows, Tiles others, int from, int to, Matrix out) {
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
}
