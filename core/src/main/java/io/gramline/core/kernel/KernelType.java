package io.gramline.core.kernel;

public enum KernelType {
    RBF,
    LAPLACIAN,
    POLYNOMIAL,
    LINEAR,
    SIGMOID,
    MATERN;

    /** Whether the kernel falls with distance, and so has a bandwidth; the others work on dot products. */
    public boolean isLocal() {
        return this == RBF || this == LAPLACIAN || this == MATERN;
    }

    public boolean isPositiveSemiDefinite() {
        return this != SIGMOID;
    }
}
