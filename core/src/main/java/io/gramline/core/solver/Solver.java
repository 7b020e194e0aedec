package io.gramline.core.solver;

import io.gramline.core.linalg.SymmetricMatrix;
import io.gramline.core.settings.Policy;

/**
 * Learns blocks of samples. Every forecast that it writes into a block is exactly what {@link #preview} of the rows
 * before it would have predicted.
 */
public sealed interface Solver permits AbsorbSolver, InverseSolver, ExactThenAbsorbSolver {
    /** Learns the block, and fills in its forecasts and variances. */
    void learn(Block block);

    /** Fills in the block's forecasts and variances, and returns the function that includes it. Changes nothing. */
    Expansion preview(Block block);

    /** The matrix P of the predictive variance {@code lambda + k(x, x) - k' P k}, over {@link #support}. */
    SymmetricMatrix precision();

    Support support();

    /** Adds outputs whose labels were all 0 so far. */
    void widen(int outputs);

    long refactorisations();

    long heapBytes();

    Solver copy();

    /** Shares the solver's matrices, so it is valid only until the solver next learns. */
    SolverState state();

    static Solver create(SolverSettings settings, int width, int outputs) {
        if (settings.policy() != Policy.ABSORB) {
            return new InverseSolver(settings, width, outputs);
        }
        return settings.labels() == LabelTreatment.EXACT && settings.fade() == 1
                ? new ExactThenAbsorbSolver(settings, new InverseSolver(settings, width, outputs))
                : new AbsorbSolver(settings, width, outputs);
    }

    /** Takes over the state's matrices. */
    static Solver restore(SolverSettings settings, SolverState state) {
        if (state instanceof SolverState.Whitened whitened) {
            return new AbsorbSolver(settings, whitened);
        }
        InverseSolver exact = new InverseSolver(settings, (SolverState.Inverse) state);
        return settings.policy() == Policy.ABSORB ? new ExactThenAbsorbSolver(settings, exact) : exact;
    }
}
