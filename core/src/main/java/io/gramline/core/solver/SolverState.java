package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.SymmetricMatrix;

/** What a solver has learnt, in the form that is stored. */
public sealed interface SolverState {
    Support support();

    Innovations innovations();

    long refactorisations();

    /** See {@link AbsorbSolver}. */
    record Whitened(
            Support support,
            Innovations innovations,
            long refactorisations,
            Matrix whitener,
            SymmetricMatrix covariance,
            Matrix weights,
            long blocks)
            implements SolverState {}

    /** See {@link InverseSolver}. */
    record Inverse(
            Support support,
            Innovations innovations,
            long refactorisations,
            SymmetricMatrix inverse,
            Matrix alpha,
            Matrix targets,
            long[] arrivals,
            double ridge,
            double tolerance,
            boolean careful)
            implements SolverState {}
}
