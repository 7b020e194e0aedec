package io.gramline.core.settings;

import io.gramline.core.kernel.KernelType;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Limits;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A model's settings. One that is given is used as given; one that is null is tuned.
 *
 * @param halfLife in samples; {@link #NO_FORGETTING} turns forgetting off
 * @param task if null, the first label decides
 * @param features the feature order; if empty, the first sample's names, sorted
 * @param categorical features whose values are categories even when they spell numbers
 * @param targets the names of the outputs
 */
public record Settings(
        @Nullable KernelType kernel,
        @Nullable Double sigma,
        @Nullable Integer degree,
        @Nullable Double coef0,
        @Nullable Double slope,
        @Nullable Double lambda,
        int budget,
        Policy policy,
        @Nullable Double halfLife,
        Scaling scaling,
        boolean bias,
        @Nullable Task task,
        List<String> features,
        List<String> categorical,
        List<String> targets) {

    public static final int DEFAULT_BUDGET = 512;
    public static final int MAX_BUDGET = 4096;
    public static final int MAX_DEGREE = 10;
    public static final int MAX_TUNED_DEGREE = 4;
    public static final double NO_FORGETTING = Double.POSITIVE_INFINITY;

    /** Keeps squares and inverses of a setting finite. */
    private static final double LARGEST = 1e100;

    public static final Settings DEFAULTS = builder().build();

    public Settings {
        features = checkNames("features", features, Limits.FEATURES);
        categorical = checkNames("categorical features", categorical, Limits.FEATURES);
        targets = checkNames("targets", targets, Limits.OUTPUTS);
        checkPositive("sigma", sigma);
        checkPositive("slope", slope);
        checkPositive("lambda", lambda);
        check(budget >= 2 && budget <= MAX_BUDGET, "budget must be 2 to " + MAX_BUDGET + ", not " + budget);
        check(
                degree == null || (degree >= 1 && degree <= MAX_DEGREE),
                "degree must be 1 to " + MAX_DEGREE + ", not " + degree);
        KernelType implied = impliedKernel(kernel, sigma, degree, coef0, slope);
        if (coef0 != null) {
            check(Math.abs(coef0) <= 1e9, "coef0 must be between -1e9 and 1e9, not " + coef0);
            check(
                    coef0 >= 0 || implied != KernelType.POLYNOMIAL,
                    "coef0 must be 0 or more with the polynomial kernel, not " + coef0);
        }
        check(
                implied != KernelType.SIGMOID || policy != Policy.ABSORB,
                "the sigmoid kernel is not positive semi-definite, so it needs the window or prune policy, not absorb");
        if (halfLife != null && halfLife != NO_FORGETTING) {
            check(halfLife >= 1, "half-life must be 1 sample or more, or off, not " + halfLife);
            check(
                    policy == Policy.ABSORB,
                    "a half-life needs the absorb policy; window and prune forget by dropping points");
        }
        check(task != Task.CLASSIFICATION || targets.size() <= 1, "a classifier has one target, not " + targets.size());
    }

    /** The kernel that was given, or that a given parameter belongs to; null if it is to be tuned. */
    public @Nullable KernelType impliedKernel() {
        return impliedKernel(kernel, sigma, degree, coef0, slope);
    }

    private static @Nullable KernelType impliedKernel(
            @Nullable KernelType kernel,
            @Nullable Double sigma,
            @Nullable Integer degree,
            @Nullable Double coef0,
            @Nullable Double slope) {
        if (kernel != null || sigma != null) {
            return kernel;
        }
        if (slope != null) {
            return KernelType.SIGMOID;
        }
        return degree != null || coef0 != null ? KernelType.POLYNOMIAL : null;
    }

    /** Whether the model decides for itself how much the recent past counts. */
    public boolean tunesMemory() {
        return halfLife == null && policy == Policy.ABSORB;
    }

    /** Whether the settings leave nothing to take from the data, so that the model is the bare formula. */
    public boolean leaveNothingOpen() {
        return scaling == Scaling.NONE && leaveNothingToTune();
    }

    /** Whether two learners with these settings would learn the same, whatever their columns are called. */
    public boolean learnAlike(Settings other) {
        return toBuilder()
                .task(other.task)
                .features(other.features)
                .targets(other.targets)
                .build()
                .equals(other);
    }

    /** Whether the kernel, its parameters, lambda and forgetting are all given. */
    public boolean leaveNothingToTune() {
        KernelType type = impliedKernel();
        if (type == null || lambda == null || tunesMemory()) {
            return false;
        }
        return switch (type) {
            case RBF, LAPLACIAN, MATERN -> sigma != null;
            case POLYNOMIAL -> degree != null && coef0 != null;
            case SIGMOID -> slope != null && coef0 != null;
            case LINEAR -> true;
        };
    }

    private static List<String> checkNames(String what, List<String> names, int limit) {
        Limits.check(what, names.size(), limit);
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            Limits.check("characters in a name", name.length(), Limits.NAME_LENGTH);
            if (!seen.add(name)) {
                throw new InvalidInputException(InvalidInputException.quote(name) + " stands twice among the " + what);
            }
        }
        return List.copyOf(names);
    }

    private static void checkPositive(String name, @Nullable Double value) {
        check(
                value == null || (value >= 1 / LARGEST && value <= LARGEST),
                name + " must be above 0 (1e-100 to 1e100), not " + value);
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidInputException(otherwise);
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return builder()
                .kernel(kernel)
                .sigma(sigma)
                .degree(degree)
                .coef0(coef0)
                .slope(slope)
                .lambda(lambda)
                .budget(budget)
                .policy(policy)
                .halfLife(halfLife)
                .scaling(scaling)
                .bias(bias)
                .task(task)
                .features(features)
                .categorical(categorical)
                .targets(targets);
    }

    public static final class Builder {
        private @Nullable KernelType kernel;
        private @Nullable Double sigma;
        private @Nullable Integer degree;
        private @Nullable Double coef0;
        private @Nullable Double slope;
        private @Nullable Double lambda;
        private int budget = DEFAULT_BUDGET;
        private @Nullable Policy policy;
        private @Nullable Double halfLife;
        private Scaling scaling = Scaling.AUTO;
        private boolean bias = true;
        private @Nullable Task task;
        private List<String> features = List.of();
        private List<String> categorical = List.of();
        private List<String> targets = List.of();

        private Builder() {}

        public Builder kernel(@Nullable KernelType value) {
            kernel = value;
            return this;
        }

        public Builder sigma(@Nullable Double value) {
            sigma = value;
            return this;
        }

        public Builder degree(@Nullable Integer value) {
            degree = value;
            return this;
        }

        public Builder coef0(@Nullable Double value) {
            coef0 = value;
            return this;
        }

        public Builder slope(@Nullable Double value) {
            slope = value;
            return this;
        }

        public Builder lambda(@Nullable Double value) {
            lambda = value;
            return this;
        }

        public Builder budget(int value) {
            budget = value;
            return this;
        }

        public Builder policy(@Nullable Policy value) {
            policy = value;
            return this;
        }

        public Builder halfLife(@Nullable Double value) {
            halfLife = value;
            return this;
        }

        public Builder scaling(Scaling value) {
            scaling = value;
            return this;
        }

        public Builder bias(boolean value) {
            bias = value;
            return this;
        }

        public Builder task(@Nullable Task value) {
            task = value;
            return this;
        }

        public Builder features(List<String> value) {
            features = value;
            return this;
        }

        public Builder categorical(List<String> value) {
            categorical = value;
            return this;
        }

        public Builder targets(List<String> value) {
            targets = value;
            return this;
        }

        public Settings build() {
            boolean sigmoid = impliedKernel(kernel, sigma, degree, coef0, slope) == KernelType.SIGMOID;
            Policy chosen = Objects.requireNonNullElse(policy, sigmoid ? Policy.WINDOW : Policy.ABSORB);
            return new Settings(
                    kernel,
                    sigma,
                    degree,
                    coef0,
                    slope,
                    lambda,
                    budget,
                    chosen,
                    halfLife,
                    scaling,
                    bias,
                    task,
                    features,
                    categorical,
                    targets);
        }
    }
}
