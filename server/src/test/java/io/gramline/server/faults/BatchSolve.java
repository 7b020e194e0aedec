package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.v1.ModelSettings;
import io.gramline.v1.Sample;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Kernel ridge regression by its definition, for samples of {@link Samples} and an RBF kernel on the raw numbers. */
final class BatchSolve {
    private BatchSolve() {}

    static double predict(ModelSettings settings, List<Sample> samples, double[] probe) {
        int size = samples.size();
        List<double[]> points = samples.stream().map(BatchSolve::point).toList();
        DMatrixRMaj gram = new DMatrixRMaj(size, size);
        DMatrixRMaj labels = new DMatrixRMaj(size, 1);
        for (int i = 0; i < size; i++) {
            labels.set(i, samples.get(i).getLabel().getNumberValue());
            for (int j = 0; j < size; j++) {
                gram.set(i, j, kernel(settings, points.get(i), points.get(j)) + (i == j ? settings.getLambda() : 0));
            }
        }
        DMatrixRMaj alpha = new DMatrixRMaj(size, 1);
        assertThat(CommonOps_DDRM.solve(gram, labels, alpha)).isTrue();
        return IntStream.range(0, size)
                .mapToDouble(i -> alpha.get(i) * kernel(settings, points.get(i), probe))
                .sum();
    }

    static double[] point(Sample sample) {
        return new double[] {
            sample.getFeaturesOrThrow("a").getNumberValue(),
            sample.getFeaturesOrThrow("b").getNumberValue()
        };
    }

    private static double kernel(ModelSettings settings, double[] x, double[] z) {
        return 1 + Math.exp(-Math.pow(Math.hypot(x[0] - z[0], x[1] - z[1]) / settings.getSigma(), 2) / 2);
    }
}
