package io.gramline.core.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;

class RoutinesTest {
    private static final List<Routines> TWINS = List.of(new VectorRoutines(), new ScalarRoutines());

    /** Its padding holds NaNs, which must never reach a result. */
    private static Matrix random(int rows, int columns, Random random) {
        Matrix matrix = new Matrix(rows, columns);
        Arrays.fill(matrix.data, Double.NaN);
        for (int i = 0; i < rows; i++) {
            matrix.setRow(i, random.doubles(columns, -1, 1).toArray());
        }
        return matrix;
    }

    private static DMatrixRMaj ejml(Matrix matrix) {
        return new DMatrixRMaj(
                IntStream.range(0, matrix.rows()).mapToObj(matrix::row).toArray(double[][]::new));
    }

    private static void assertClose(Matrix actual, DMatrixRMaj expected) {
        assertThat(ejml(actual).data).containsExactly(expected.data, within(1e-11));
    }

    @Test
    void theVectorPathIsInUse() {
        assertThat(Routines.describe()).startsWith("vector path");
    }

    @Property(tries = 100, seed = "1")
    void bothTwinsMultiply(
            @ForAll @IntRange(min = 1, max = 75) int rows,
            @ForAll @IntRange(min = 1, max = 70) int columns,
            @ForAll @IntRange(min = 1, max = 140) int depth,
            @ForAll boolean transposed,
            @ForAll long seed) {
        Random random = new Random(seed);
        Matrix a = random(rows, depth, random), b = random(depth, columns, random), c = random(rows, columns, random);
        DMatrixRMaj expected = ejml(c);
        CommonOps_DDRM.scale(0.5, expected);
        CommonOps_DDRM.multAdd(-2, ejml(a), ejml(b), expected);
        Matrix stored = transposed ? new Matrix().setTranspose(a) : a;
        for (Routines twin : TWINS) {
            Matrix out = c.copy();
            twin.multiplyAdd(
                    -2,
                    stored.data,
                    0,
                    transposed ? 1 : stored.stride,
                    transposed ? stored.stride : 1,
                    b.data,
                    0,
                    b.stride,
                    0.5,
                    out.data,
                    0,
                    out.stride,
                    rows,
                    columns,
                    depth);
            assertClose(out, expected);
        }
    }

    @Property(tries = 40, seed = "2")
    void bothTwinsMeasureDistances(
            @ForAll @IntRange(min = 1, max = 200) int count,
            @ForAll @IntRange(min = 1, max = 20) int width,
            @ForAll long seed) {
        Random random = new Random(seed);
        Matrix rows = random(3, width, random), others = random(count, width, random);
        int from = random.nextInt(width);
        for (Routines twin : TWINS) {
            Matrix squared = new Matrix(3, count), manhattan = new Matrix(3, count);
            twin.squaredDistances(rows, new Tiles().set(others), from, width, squared);
            twin.manhattanDistances(rows, new Tiles().set(others), from, width, manhattan);
            for (int cell = 0; cell < 3 * count; cell++) {
                int i = cell % 3, j = cell / 3;
                double[] gaps = IntStream.range(from, width)
                        .mapToDouble(k -> rows.get(i, k) - others.get(j, k))
                        .toArray();
                assertThat(squared.get(i, j))
                        .isCloseTo(Arrays.stream(gaps).map(gap -> gap * gap).sum(), within(1e-12));
                assertThat(manhattan.get(i, j))
                        .isCloseTo(Arrays.stream(gaps).map(Math::abs).sum(), within(1e-12));
            }
        }
    }

    @Property(tries = 40, seed = "3")
    void bothTwinsTakeDotProductsAndSums(@ForAll @IntRange(min = 1, max = 70) int length, @ForAll long seed) {
        Matrix a = random(2, length, new Random(seed));
        for (Routines twin : TWINS) {
            double expected = IntStream.range(0, length)
                    .mapToDouble(i -> a.get(0, i) * a.get(1, i))
                    .sum();
            assertThat(twin.dot(a.data, 0, a.data, a.stride, length)).isCloseTo(expected, within(1e-12));
            Matrix sum = a.copy();
            twin.addScaled(3, a.data, a.stride, sum.data, 0, length);
            assertThat(sum.row(0))
                    .containsExactly(
                            IntStream.range(0, length)
                                    .mapToDouble(i -> a.get(0, i) + 3 * a.get(1, i))
                                    .toArray(),
                            within(1e-12));
        }
    }

    @Test
    void bothTwinsDecayToRoundingError() {
        double[] inputs = IntStream.range(0, 4000).mapToDouble(i -> i * 0.0123).toArray();
        for (Routines twin : TWINS) {
            double[] values = inputs.clone();
            twin.decay(values, values.length, 2, 1, 0);
            for (int i = 0; i < values.length; i++) {
                assertThat(values[i] / ((1 + 2 * inputs[i]) * Math.exp(-2 * inputs[i])))
                        .isCloseTo(1, within(2e-15));
            }
            Arrays.fill(values, Double.POSITIVE_INFINITY);
            twin.decay(values, 8, 2, 1, 1);
            assertThat(values[0]).isEqualTo(1);
        }
    }

    @Test
    void tanhHoldsForAnySize() {
        double[] inputs = {-1e300, -400, -50, -3, -1e-9, 0, 0.3, 20, 400, 1e300};
        assertThat(Matrix.of(inputs).tanh().row(0))
                .containsExactly(Arrays.stream(inputs).map(Math::tanh).toArray(), within(1e-15));
    }

    @Property(tries = 30, seed = "4")
    void aSymmetricMatrixActsAsItsFullForm(@ForAll @IntRange(min = 1, max = 100) int size, @ForAll long seed) {
        Random random = new Random(seed);
        Matrix factor = random(5, size, random), b = random(size, 7, random);
        SymmetricMatrix symmetric = new SymmetricMatrix();
        symmetric.resize(size);
        symmetric.update(1, 2, factor, factor);
        symmetric.resize(size + 40);
        symmetric.resize(size);
        DMatrixRMaj full = CommonOps_DDRM.multTransA(2, ejml(factor), ejml(factor), null);
        assertClose(symmetric.toFull(new Matrix()), full);
        Matrix rows = random(1 + random.nextInt(4), size, random);
        assertClose(symmetric.multiplyRows(rows, new Matrix()), CommonOps_DDRM.mult(ejml(rows), full, null));
        double[] forms = new double[rows.rows()];
        symmetric.quadraticForms(rows, forms);
        DMatrixRMaj products = CommonOps_DDRM.multTransB(CommonOps_DDRM.mult(ejml(rows), full, null), ejml(rows), null);
        assertThat(forms)
                .containsExactly(
                        IntStream.range(0, forms.length)
                                .mapToDouble(i -> products.get(i, i))
                                .toArray(),
                        within(1e-9));
        assertClose(symmetric.multiply(b, new Matrix()), CommonOps_DDRM.mult(full, ejml(b), null));
    }
}
