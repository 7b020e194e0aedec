package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.Triangular;

/** Computes an {@link AbsorbSolver}'s whitener afresh, and carries what it has learnt into the new coordinates. */
final class Rewhitening {
    private Rewhitening() {}

    /** With {@code K = U'U} and {@code A = U M}: {@code M = U^-1}, {@code w = A w}, {@code S = A S A'}. */
    static void apply(AbsorbSolver solver) {
        int size = solver.support.size();
        Matrix factor = solver.settings.kernel().gram(solver.support.points());
        double[] jitters = new double[size];
        for (int i = 0; i < size; i++) {
            jitters[i] = AbsorbSolver.JITTER * factor.get(i, i);
            factor.add(i, i, jitters[i]);
        }
        Triangular.cholesky(factor, jitters);
        Matrix change = new Matrix().setTranspose(new Matrix().setProduct(factor, solver.whitener));
        Triangular.invert(factor, solver.whitener);
        solver.weights.setProduct(solver.weights.copy(), change);

        solver.covariance.update(0, 1, change, solver.covariance.multiply(change, factor));
    }
}
