package io.gramline.core.kernel;

import io.gramline.core.linalg.Matrix;

/** A kernel and its parameters; each type reads only its own. With {@code bias}, every value is 1 + k. */
public record Kernel(KernelType type, double sigma, int degree, double coef0, double slope, boolean bias) {
    /** Sets {@code out} to the kernel between each row of {@code points} and each column of {@code others}. */
    public Matrix between(Matrix points, Matrix others, Matrix out) {
        return switch (type) {
            case RBF -> out.setSquaredDistances(points, others).decay(0.5 / (sigma * sigma), 0, offset());
            case LAPLACIAN -> out.setManhattanDistances(points, others).decay(1 / sigma, 0, offset());
            case MATERN ->
                out.setSquaredDistances(points, others).squareRoot().decay(Math.sqrt(3) / sigma, 1, offset());
            case POLYNOMIAL, LINEAR, SIGMOID -> ofDotProducts(out.setProduct(points, others));
        };
    }

    /** The kernel between a point and itself. */
    public double ofSquaredNorm(double squaredNorm) {
        return type.isLocal() ? 1 + offset() : ofDotProduct(squaredNorm);
    }

    private Matrix ofDotProducts(Matrix products) {
        for (int i = 0; i < products.rows(); i++) {
            for (int j = 0; j < products.columns(); j++) {
                products.set(i, j, ofDotProduct(products.get(i, j)));
            }
        }
        return products;
    }

    private double ofDotProduct(double product) {
        if (type == KernelType.SIGMOID) {
            // tanh, several times faster than Math.tanh, which has no intrinsic before JDK 24
            return offset() + 1 - 2 / (Math.exp(2 * (slope * product + coef0)) + 1);
        }
        if (type == KernelType.LINEAR) {
            return offset() + product;
        }
        double power = 1;
        for (int i = 0; i < degree; i++) {
            power *= product + coef0;
        }
        return offset() + power;
    }

    private double offset() {
        return bias ? 1 : 0;
    }

    public Kernel withType(KernelType newType) {
        return new Kernel(newType, sigma, degree, coef0, slope, bias);
    }

    public Kernel withSigma(double newSigma) {
        return new Kernel(type, newSigma, degree, coef0, slope, bias);
    }

    public Kernel withDegree(int newDegree) {
        return new Kernel(type, sigma, newDegree, coef0, slope, bias);
    }

    public Kernel withCoef0(double newCoef0) {
        return new Kernel(type, sigma, degree, newCoef0, slope, bias);
    }

    public Kernel withSlope(double newSlope) {
        return new Kernel(type, sigma, degree, coef0, newSlope, bias);
    }

    public Kernel withoutBias() {
        return new Kernel(type, sigma, degree, coef0, slope, false);
    }
}
