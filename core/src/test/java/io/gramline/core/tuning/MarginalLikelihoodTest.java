package io.gramline.core.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.kernel.Kernel;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.learner.Streams;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.solver.BatchSolve;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;

class MarginalLikelihoodTest {
    private static final int SIZE = 40;

    private final Random random = new Random(3);
    private final double[][] points =
            Stream.generate(() -> Streams.gaussians(random, 4)).limit(SIZE).toArray(double[][]::new);
    private final double[] labels = Streams.gaussians(random, SIZE);

    /** Lambda, the forgetting rate and the fine share, as logs. */
    private final double[] logs = {-2, -4, -1};

    private double loss() {
        Kernel matern = new Kernel(KernelType.MATERN, 1, 1, 0, 1, false, 0);
        DMatrixRMaj gram = new DMatrixRMaj(SIZE, SIZE), alpha = new DMatrixRMaj(SIZE, 1);
        for (int i = 0; i < SIZE; i++) {
            for (int j = 0; j < SIZE; j++) {
                double main = BatchSolve.formula(matern, Arrays.copyOf(points[i], 2), Arrays.copyOf(points[j], 2));
                double fine = BatchSolve.formula(
                        matern, Arrays.copyOfRange(points[i], 2, 4), Arrays.copyOfRange(points[j], 2, 4));
                gram.set(
                        i,
                        j,
                        (1 + main + Math.exp(logs[2]) * fine) * Math.exp(-Math.exp(logs[1]) * Math.abs(i - j))
                                + (i == j ? Math.exp(logs[0]) : 0));
            }
        }
        CommonOps_DDRM.solve(gram.copy(), new DMatrixRMaj(labels), alpha);
        return SIZE / 2.0 * Math.log(CommonOps_DDRM.dot(new DMatrixRMaj(labels), alpha))
                + Math.log(CommonOps_DDRM.det(gram)) / 2;
    }

    private double slope(double[] values, int index) {
        double value = values[index];
        values[index] = value + 1e-5;
        double above = loss();
        values[index] = value - 1e-5;
        double below = loss();
        values[index] = value;
        return (above - below) / 2e-5;
    }

    @Test
    void theGradientIsThatOfTheFormula() {
        MarginalLikelihood likelihood = new MarginalLikelihood();
        Matrix times = new Matrix()
                .setTranspose(
                        Matrix.of(IntStream.range(0, SIZE).asDoubleStream().toArray()));
        likelihood.evaluate(
                Matrix.of(points),
                times,
                new Matrix().setTranspose(Matrix.of(labels)),
                Math.exp(logs[0]),
                Math.exp(logs[1]),
                Math.exp(logs[2]),
                true);

        assertThat(new double[] {likelihood.byLogLambda, likelihood.byLogRate, likelihood.byLogShare})
                .containsExactly(
                        IntStream.range(0, 3).mapToDouble(i -> slope(logs, i)).toArray(), within(1e-6));
        assertThat(likelihood.byPoint.row(35))
                .containsExactly(
                        IntStream.range(0, 4)
                                .mapToDouble(j -> slope(points[35], j))
                                .toArray(),
                        within(1e-6));
    }
}
