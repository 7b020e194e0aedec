package io.gramline.core.feature;

import io.gramline.core.kernel.KernelType;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.settings.Scaling;

/** What becomes of a standardised number that is far out. */
public enum Taming {
    NONE,
    /** It is drawn in logarithmically, so that a local kernel still finds it neighbours. */
    SQUASH,
    /** It is kept, unless it is so far out that learning it would outweigh all other samples. */
    DROP,
    /** It is kept, so that a prediction carries a trend on, unless it can only be a glitch. */
    EXTRAPOLATE;
    private static final double SQUASHED_BEYOND = 2.5, DROPPED_BEYOND = 100, GLITCH = 1e6;

    public static Taming of(Scaling scaling, KernelType kernel, boolean learning) {
        if (scaling == Scaling.NONE) {
            return NONE;
        }
        return kernel.isLocal() ? SQUASH : learning ? DROP : EXTRAPOLATE;
    }

    public double apply(double value) {
        double size = Math.abs(value);
        if (size <= SQUASHED_BEYOND) {
            return value;
        }
        return switch (this) {
            case NONE -> value;
            case SQUASH -> Math.copySign(SQUASHED_BEYOND + Math.log1p(size - SQUASHED_BEYOND), value);
            case DROP -> size > DROPPED_BEYOND ? 0 : value;
            case EXTRAPOLATE -> size > GLITCH ? 0 : value;
        };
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
