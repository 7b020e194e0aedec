package io.gramline.core.kernel;

import java.util.Arrays;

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

    /** The bandwidth at which a local kernel on columns with these weights falls off about as Matern does at 1. */
    public double reach(double[] weights) {
        double sum = Arrays.stream(weights).sum(),
                squares = Arrays.stream(weights).map(weight -> weight * weight).sum();
        return switch (this) {
            case RBF -> 0.6;
            case LAPLACIAN -> 2 * (squares > 0 ? sum / Math.sqrt(squares) : 1);
            case MATERN, POLYNOMIAL, LINEAR, SIGMOID -> 1;
        };
    }

    public boolean isPositiveSemiDefinite() {
        return this != SIGMOID;
    }
}
