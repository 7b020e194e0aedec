package io.gramline.core.feature;

import io.gramline.core.kernel.KernelType;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.settings.Scaling;

/** What becomes of a standardised number that is far out. */
public enum Taming {
    NONE,
    /** It is drawn in logarithmically, so that a local kernel still finds it neighbours. */
    SQUASH,
    /** It is kept, so that trends carry on, unless it is so far out that it would outweigh all other samples. */
    DROP;

    private static final double SQUASHED_BEYOND = 2.5;
    private static final double DROPPED_BEYOND = 100;

    public static Taming of(Scaling scaling, KernelType kernel) {
        return scaling == Scaling.NONE ? NONE : kernel.isLocal() ? SQUASH : DROP;
    }

    public double apply(double value) {
        double size = Math.abs(value);
        if (size <= SQUASHED_BEYOND || this == NONE) {
            return value;
        }
        if (this == DROP) {
            return size > DROPPED_BEYOND ? 0 : value;
        }
        return Math.copySign(SQUASHED_BEYOND + Math.log1p(size - SQUASHED_BEYOND), value);
    }

    /** Overwrites the matrix. */
    public Matrix apply(Matrix standardised) {
        for (int i = 0; i < standardised.rows(); i++) {
            for (int j = 0; j < standardised.columns(); j++) {
                standardised.set(i, j, apply(standardised.get(i, j)));
            }
        }
        return standardised;
    }
}
