package io.gramline.core.kernel;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.Tiles;

/**
 * A kernel and its parameters; each type reads only its own.
 *
 * @param bias whether every value is 1 + k
 * @param fineShare if above 0, a local kernel is a sum: k on the first half of a point's coordinates, and this much
 *     of k on the second half
 */
public record Kernel(
        KernelType type, double sigma, int degree, double coef0, double slope, boolean bias, double fineShare) {
    private static final ThreadLocal<Matrix> SCRATCH = ThreadLocal.withInitial(Matrix::new);

    /** Sets {@code out} to the kernel between each row of {@code points} and each of the others. */
    public Matrix between(Matrix points, Tiles others, Matrix out) {
        if (!type.isLocal()) {
            return ofDotProducts(out.setDotProducts(points, others));
        }
        int width = others.width();
        if (fineShare == 0) {
            return local(points, others, 0, width, offset(), out);
        }
        return local(points, others, 0, width / 2, offset(), out)
                .addScaled(fineShare, local(points, others, width / 2, width, 0, SCRATCH.get()));
    }

    private Matrix local(Matrix points, Tiles others, int from, int to, double offset, Matrix out) {
        if (type == KernelType.LAPLACIAN) {
            return out.setManhattanDistances(points, others, from, to).decay(1 / sigma, 0, offset);
        }
        out.setSquaredDistances(points, others, from, to);
        return type == KernelType.RBF
                ? out.decay(0.5 / (sigma * sigma), 0, offset)
                : out.squareRoot().decay(Math.sqrt(3) / sigma, 1, offset);
    }

    public Matrix gram(Matrix points) {
        return between(points, new Tiles().set(points), new Matrix());
    }

    /** The kernel between a point and itself. */
    public double ofSquaredNorm(double squaredNorm) {
        return type.isLocal()
                ? 1 + fineShare + offset()
                : ofDotProducts(Matrix.of(new double[] {squaredNorm})).get(0, 0);
    }

    private Matrix ofDotProducts(Matrix products) {
        if (type == KernelType.SIGMOID) {
            products.stretch(slope, coef0).tanh();
        } else if (type == KernelType.POLYNOMIAL) {
            Matrix base = SCRATCH.get().setTo(products.stretch(1, coef0));
            for (int i = 1; i < degree; i++) {
                products.multiplyEntries(base);
            }
        }
        return products.stretch(1, offset());
    }

    private double offset() {
        return bias ? 1 : 0;
    }

    public Kernel withType(KernelType newType) {
        return new Kernel(newType, sigma, degree, coef0, slope, bias, fineShare);
    }

    public Kernel withSigma(double newSigma) {
        return new Kernel(type, newSigma, degree, coef0, slope, bias, fineShare);
    }

    public Kernel withDegree(int newDegree) {
        return new Kernel(type, sigma, newDegree, coef0, slope, bias, fineShare);
    }

    public Kernel withCoef0(double newCoef0) {
        return new Kernel(type, sigma, degree, newCoef0, slope, bias, fineShare);
    }

    public Kernel withSlope(double newSlope) {
        return new Kernel(type, sigma, degree, coef0, newSlope, bias, fineShare);
    }

    public Kernel withFineShare(double newShare) {
        return new Kernel(type, sigma, degree, coef0, slope, bias, newShare);
    }

    public Kernel withoutBias() {
        return new Kernel(type, sigma, degree, coef0, slope, false, fineShare);
    }
}
