package io.gramline.core.solver;

import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.core.kernel.Kernel;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Kernel ridge regression by its definition, on EJML and scalar formulas that share nothing with the product. */
public final class BatchSolve {
    private final Kernel kernel;
    private final List<double[]> points;
    private final DMatrixRMaj gram, alpha;
    private final double fade;

    public BatchSolve(Kernel kernel, double lambda, List<double[]> points, double[] labels) {
        this(kernel, lambda, 1, points, labels);
    }

    /** The kernel between two samples is multiplied by {@code fade} for each step in time between them. */
    BatchSolve(Kernel kernel, double lambda, double fade, List<double[]> points, double[] labels) {
        this.kernel = kernel;
        this.points = points;
        this.fade = fade;
        int size = points.size();
        gram = new DMatrixRMaj(size, size);
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                gram.set(
                        i,
                        j,
                        formula(kernel, points.get(i), points.get(j)) * Math.pow(fade, Math.abs(i - j))
                                + (i == j ? lambda : 0));
            }
        }
        alpha = solve(labels);
    }

    public static double formula(Kernel kernel, double[] x, double[] z) {
        double dot = 0, squares = 0, manhattan = 0;
        for (int i = 0; i < x.length; i++) {
            dot += x[i] * z[i];
            squares += (x[i] - z[i]) * (x[i] - z[i]);
            manhattan += Math.abs(x[i] - z[i]);
        }
        double r = Math.sqrt(3 * squares) / kernel.sigma();
        double value = switch (kernel.type()) {
            case RBF -> Math.exp(-squares / (2 * kernel.sigma() * kernel.sigma()));
            case LAPLACIAN -> Math.exp(-manhattan / kernel.sigma());
            case POLYNOMIAL -> Math.pow(dot + kernel.coef0(), kernel.degree());
            case LINEAR -> dot;
            case SIGMOID -> Math.tanh(kernel.slope() * dot + kernel.coef0());
            case MATERN -> (1 + r) * Math.exp(-r);
        };
        return value + (kernel.bias() ? 1 : 0);
    }

    private DMatrixRMaj solve(double[] values) {
        DMatrixRMaj solution = new DMatrixRMaj(values.length, 1);
        assertThat(CommonOps_DDRM.solve(gram.copy(), new DMatrixRMaj(values), solution))
                .isTrue();
        return solution;
    }

    private double[] kernelRow(double[] x) {
        return IntStream.range(0, points.size())
                .mapToDouble(i -> formula(kernel, points.get(i), x) * Math.pow(fade, points.size() - i))
                .toArray();
    }

    /** The prediction for the next sample. */
    public double at(double[] x) {
        return CommonOps_DDRM.dot(new DMatrixRMaj(kernelRow(x)), alpha);
    }

    /** {@code k(x, x) - k' (K + lambda I)^-1 k}. */
    public double unexplained(double[] x) {
        return formula(kernel, x, x) - CommonOps_DDRM.dot(new DMatrixRMaj(kernelRow(x)), solve(kernelRow(x)));
    }

    /** The point with the least leave-one-out error. */
    public int leastMissed() {
        DMatrixRMaj inverse = gram.copy();
        CommonOps_DDRM.invert(inverse);
        return IntStream.range(0, points.size())
                .boxed()
                .min(Comparator.comparingDouble(i -> Math.abs(alpha.get(i) / inverse.get(i, i))))
                .orElseThrow();
    }
}
