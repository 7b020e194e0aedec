package io.gramline.core.solver;

import io.gramline.core.kernel.Kernel;
import io.gramline.core.settings.Policy;

/** All that a solver is told. The half-life is in samples, and infinite for no forgetting. */
public record SolverSettings(
        Kernel kernel, double lambda, double halfLife, Policy policy, int budget, LabelTreatment labels) {
    public static final int LARGEST_BLOCK = 64;

    /** Larger blocks run faster, but under {@code absorb} the open block takes its room from the budget. */
    public int blockSize() {
        return budget > 1024
                ? LARGEST_BLOCK
                : budget >= 256 ? 32 : budget >= 128 ? 16 : Math.max(1, Math.min(8, budget / 4));
    }

    /** The factor by which the function fades with each sample; memory fades by its square. */
    double fade() {
        return Math.pow(0.5, 0.5 / halfLife);
    }

    public SolverSettings withKernel(Kernel newKernel) {
        return new SolverSettings(newKernel, lambda, halfLife, policy, budget, labels);
    }

    public SolverSettings withLambda(double newLambda) {
        return new SolverSettings(kernel, newLambda, halfLife, policy, budget, labels);
    }

    public SolverSettings withHalfLife(double newHalfLife) {
        return new SolverSettings(kernel, lambda, newHalfLife, policy, budget, labels);
    }

    public SolverSettings withLabels(LabelTreatment newLabels) {
        return new SolverSettings(kernel, lambda, halfLife, policy, budget, newLabels);
    }

    public SolverSettings withBudget(int newBudget) {
        return new SolverSettings(kernel, lambda, halfLife, policy, newBudget, labels);
    }
}
