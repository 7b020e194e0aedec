package io.gramline.core.model;

import io.gramline.core.feature.Spread;
import io.gramline.core.kernel.Kernel;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.sample.InvalidInputException;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/**
 * How a kernel sees some rows.
 *
 * @param distances in feature space
 * @param angles in feature space, in degrees
 */
public record Comparison(
        double[][] gram,
        double[][] distances,
        double[][] angles,
        double smallestEigenvalue,
        boolean positiveSemiDefinite) {
    /** An eigenvalue within this share of the largest is rounding error. */
    private static final double ROUNDING = 1e-12;

    static Comparison of(Kernel kernel, Matrix points) {
        int size = points.rows();
        Matrix values = kernel.gram(points);
        double[][] gram = IntStream.range(0, size).mapToObj(values::row).toArray(double[][]::new);
        double[][] distances = new double[size][size], angles = new double[size][size];
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                // An indefinite kernel has no feature space, and can put either formula out of range.
                double lengths = gram[i][i] * gram[j][j];
                double cosine = lengths > 0 ? Spread.clamp(gram[i][j] / Math.sqrt(lengths), -1, 1) : 0;
                distances[i][j] = Math.sqrt(Math.max(0, gram[i][i] - 2 * gram[i][j] + gram[j][j]));
                angles[i][j] = i == j ? 0 : Math.toDegrees(Math.acos(cosine));
            }
        }
        EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(size, false, true);
        if (!eigen.decompose(new DMatrixRMaj(gram))) {
            throw new InvalidInputException("the Gram matrix of these rows has no eigenvalues in double precision");
        }
        double[] eigenvalues = IntStream.range(0, size)
                .mapToDouble(i -> eigen.getEigenvalue(i).real)
                .sorted()
                .toArray();
        return new Comparison(
                gram, distances, angles, eigenvalues[0], eigenvalues[0] >= -ROUNDING * Math.abs(eigenvalues[size - 1]));
    }
}
