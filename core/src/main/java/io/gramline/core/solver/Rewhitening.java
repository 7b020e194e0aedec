package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.Triangular;

/** Computes an {@link AbsorbSolver}'s whitener afresh, and carries what it has learnt into the new coordinates. */
final class Rewhitening {
    private Rewhitening() {}

    /** With {@code K = U'U} and {@code A = U M}: {@code M = U^-1}, {@code w = A w}, {@code I - S = A (I - S) A'}. */
    static void apply(AbsorbSolver solver) {
        int size = solver.support.size();
        Matrix points = solver.support.points();
        Matrix factor = solver.settings.kernel().between(points, new Matrix().setTranspose(points), new Matrix());
        double[] jitters = new double[size];
        for (int i = 0; i < size; i++) {
            jitters[i] = AbsorbSolver.JITTER * factor.get(i, i);
            factor.add(i, i, jitters[i]);
        }
        Triangular.cholesky(factor, jitters);
        Matrix change = new Matrix().setTranspose(new Matrix().setProduct(factor, solver.whitener));
        Triangular.invert(factor, solver.whitener);
        solver.weights.setProduct(solver.weights.copy(), change);
        solver.covariance.addToDiagonal(0, size, -1);
        solver.covariance.update(0, 1, change, solver.covariance.multiply(change, factor));
        solver.covariance.addToDiagonal(0, size, 1);
    }
}
