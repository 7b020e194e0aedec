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
    static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED.length() > Matrix.PADDING
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;
    static final int LANES = SPECIES.length();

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
        VectorProducts.multiplyAdd(
                factor, a, aAt, aRowStep, aDepthStep, b, bAt, bStride, keep, c, cAt, cStride, rows, columns, depth);
    }

    @Override
    public void squaredDistances(Matrix rows, Tiles others, int from, int to, Matrix out) {
        VectorDistances.squared(rows, others, from, to, out);
    }

    @Override
    public void manhattanDistances(Matrix rows, Tiles others, int from, int to, Matrix out) {
        VectorDistances.manhattan(rows, others, from, to, out);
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
        DoubleVector s0 = broadcast(SPECIES, 0.0), s1 = s0, s2 = s0, s3 = s0;
        int i = 0;
        for (; i <= length - 4 * LANES; i += 4 * LANES) {
            s0 = fromArray(SPECIES, a, aAt + i).fma(fromArray(SPECIES, b, bAt + i), s0);
            s1 = fromArray(SPECIES, a, aAt + i + LANES).fma(fromArray(SPECIES, b, bAt + i + LANES), s1);
            s2 = fromArray(SPECIES, a, aAt + i + 2 * LANES).fma(fromArray(SPECIES, b, bAt + i + 2 * LANES), s2);
            s3 = fromArray(SPECIES, a, aAt + i + 3 * LANES).fma(fromArray(SPECIES, b, bAt + i + 3 * LANES), s3);
        }
        for (; i <= length - LANES; i += LANES) {
            s0 = fromArray(SPECIES, a, aAt + i).fma(fromArray(SPECIES, b, bAt + i), s0);
        }
        // reduceLanes would add in an order that depends on the JIT tier.
        DoubleVector lanes = s0.add(s1).add(s2.add(s3));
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
