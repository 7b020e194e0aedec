package io.gramline.bench;

import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.mult.VectorVectorMult_DDRM;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Kernel ridge regression as one would first write it in Java, at budget 512. */
@State(Scope.Thread)
public class PlainJava {
    private static final int BUDGET = 512;

    private final Workload workload = new Workload();
    private final double[][] points =
            Stream.generate(workload::point).limit(BUDGET).toArray(double[][]::new);
    private final double[] alpha =
            Stream.of(points).mapToDouble(workload::label).toArray();
    private final DMatrixRMaj inverse = CommonOps_DDRM.identity(BUDGET);
    private final DMatrixRMaj kernelRow = new DMatrixRMaj(alpha), solved = new DMatrixRMaj(BUDGET, 1);
    private int next;

    /** The least that any policy does for a sample: one matrix-vector product and one rank-one update. */
    @Benchmark
    public void learn() {
        CommonOps_DDRM.mult(inverse, kernelRow, solved);
        VectorVectorMult_DDRM.rank1Update(next++ % 2 == 0 ? 1e-9 : -1e-9, inverse, solved, solved);
    }

    @Benchmark
    public double predict() {
        double[] x = points[next++ & (BUDGET - 1)];
        double sum = 0;
        for (int i = 0; i < BUDGET; i++) {
            double squares = 0;
            for (int j = 0; j < x.length; j++) {
                double gap = points[i][j] - x[j];
                squares += gap * gap;
            }
            sum += alpha[i] * (1 + Math.exp(-squares / (2 * Workload.SIGMA * Workload.SIGMA)));
        }
        return sum;
    }
}
