package io.gramline.core.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.kernel.Kernel;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.sample.Observation;
import io.gramline.core.sample.Row;
import io.gramline.core.settings.Policy;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AbsorbSolverTest {
    private static final Kernel RBF = new Kernel(KernelType.RBF, 1, 2, 1, 1, true, 0);

    private final Random random = new Random(0);

    private static AbsorbSolver solver(Kernel kernel, int width, int budget, double halfLife) {
        return new AbsorbSolver(
                new SolverSettings(kernel, 0.01, halfLife, Policy.ABSORB, budget, LabelTreatment.EXACT), width, 1);
    }

    private List<double[]> gaussians(int count) {
        return Stream.generate(() -> new double[] {random.nextGaussian(), random.nextGaussian()})
                .limit(count)
                .toList();
    }

    private static Block block(List<double[]> points, double[] labels, int from, int to) {
        Block block =
                new Block().reset(Collections.nCopies(to - from, new Observation(Row.vector(0), new double[1])), 1);
        block.inputs.reshape(to - from, points.get(0).length);
        for (int i = from; i < to; i++) {
            block.inputs.setRow(i - from, points.get(i));
            block.labels.set(i - from, 0, labels[i]);
        }
        return block;
    }

    /** Returns each sample's forecast. */
    private static double[] run(Solver solver, List<double[]> points, double[] labels, int blockSize) {
        double[] forecasts = new double[labels.length];
        for (int from = 0; from < labels.length; from += blockSize) {
            Block block = block(points, labels, from, Math.min(labels.length, from + blockSize));
            solver.learn(block);
            for (int row = 0; row < block.size(); row++) {
                forecasts[from + row] = block.forecasts.get(row, 0);
            }
        }
        return forecasts;
    }

    private static double predict(AbsorbSolver solver, double[] x) {
        Expansion function = solver.preview(block(List.of(x), new double[1], 0, 0));
        return function.level()[0]
                + IntStream.range(0, function.support().size())
                        .mapToDouble(i -> function.alpha().get(0, i)
                                * BatchSolve.formula(
                                        solver.settings.kernel(),
                                        function.support().points().row(i),
                                        x))
                        .sum();
    }

    private static double lateError(double[] forecasts, double[] labels) {
        return Math.sqrt(IntStream.range(labels.length - 10_000, labels.length)
                .mapToDouble(i -> Math.pow(forecasts[i] - labels[i], 2))
                .average()
                .orElseThrow());
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.POSITIVE_INFINITY, 69})
    void belowTheBudgetItIsTheBatchSolveWhateverTheBlockSize(double halfLife) {
        List<double[]> points = gaussians(200);
        double[] labels = points.stream().mapToDouble(x -> Math.sin(2 * x[0])).toArray();
        AbsorbSolver solver = solver(RBF, 2, 256, halfLife);
        double[] forecasts = run(solver, points, labels, 32);

        double fade = Math.pow(0.5, 0.5 / halfLife), level = 0;
        double[] aboveLevel = new double[labels.length];
        for (int i = 0; i < labels.length; i++) {
            aboveLevel[i] = labels[i] - level;
            level += (1 - fade) * aboveLevel[i];
        }
        BatchSolve batch = new BatchSolve(RBF, 0.01, fade, points, aboveLevel);
        for (double[] query : gaussians(50)) {
            assertThat(predict(solver, query)).isCloseTo(level + batch.at(query), within(1e-6));
        }
        assertThat(run(solver(RBF, 2, 256, halfLife), points, labels, 1)).containsExactly(forecasts, within(1e-6));
    }

    @Test
    void aFewSupportPointsLearnFromEverySample() {
        List<double[]> points = gaussians(50_000);
        double[] labels = points.stream()
                .mapToDouble(x -> Math.sin(2 * x[0]) + 0.1 * random.nextGaussian())
                .toArray();
        AbsorbSolver solver =
                solver(new Kernel(KernelType.POLYNOMIAL, 1, 2, 1, 1, false, 0), 2, 64, Double.POSITIVE_INFINITY);
        run(solver, points, labels, 32);

        double root2 = Math.sqrt(2);
        UnaryOperator<double[]> explicit =
                x -> new double[] {x[0] * x[0], x[1] * x[1], root2 * x[0] * x[1], root2 * x[0], root2 * x[1], 1};
        DMatrixRMaj features = new DMatrixRMaj(points.stream().map(explicit).toArray(double[][]::new));
        DMatrixRMaj normal = CommonOps_DDRM.multTransA(features, features, null), weights = new DMatrixRMaj(6, 1);
        CommonOps_DDRM.addEquals(normal, 0.01, CommonOps_DDRM.identity(6));
        CommonOps_DDRM.solve(normal, CommonOps_DDRM.multTransA(features, new DMatrixRMaj(labels), null), weights);
        for (double[] query : gaussians(50)) {
            assertThat(predict(solver, query))
                    .isCloseTo(CommonOps_DDRM.dot(new DMatrixRMaj(explicit.apply(query)), weights), within(1e-3));
        }
    }

    @Test
    void overTheBudgetItsErrorReachesTheNoise() {
        List<double[]> points = gaussians(50_000);
        double[] labels = points.stream()
                .mapToDouble(x -> Math.sin(2 * x[0]) + 0.1 * random.nextGaussian())
                .toArray();
        AbsorbSolver solver = solver(RBF, 2, 128, Double.POSITIVE_INFINITY);
        assertThat(lateError(run(solver, points, labels, 32), labels)).isLessThan(0.103);
        assertThat(solver.refactorisations()).isZero();
    }

    @Test
    void itFollowsAnInputThatOnlyGrows() {
        List<double[]> points = IntStream.range(0, 50_000)
                .mapToObj(i -> new double[] {0.002 * i})
                .toList();
        double[] labels = points.stream()
                .mapToDouble(x -> Math.sin(x[0]) + 0.1 * random.nextGaussian())
                .toArray();
        assertThat(lateError(run(solver(RBF, 1, 128, Double.POSITIVE_INFINITY), points, labels, 32), labels))
                .isLessThan(0.12);
    }

    @Test
    void itRepairsAWornWhitener() {
        List<double[]> points = gaussians(15_000);
        double[] labels = points.stream()
                .mapToDouble(x -> Math.sin(2 * x[0]) + 0.1 * random.nextGaussian())
                .toArray();
        AbsorbSolver solver = solver(RBF, 2, 64, Double.POSITIVE_INFINITY);
        run(solver, points.subList(0, 500), Arrays.copyOf(labels, 500), 8);
        IntStream.range(0, solver.whitener.rows()).forEach(row -> solver.whitener.scaleRow(row, 1.0001));

        assertThat(lateError(run(solver, points, labels, 8), labels)).isLessThan(0.11);
        assertThat(solver.refactorisations()).isEqualTo(1);
    }
}
