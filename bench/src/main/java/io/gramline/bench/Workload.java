package io.gramline.bench;

import io.gramline.core.kernel.KernelType;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Policy;
import io.gramline.core.settings.Settings;
import java.util.Random;
import java.util.stream.DoubleStream;

/** Standard normal features with noisy, non-linear labels, and the fixed settings that every contender gets. */
final class Workload {
    static final int FEATURES = 16;
    static final double SIGMA = Math.sqrt(FEATURES), LAMBDA = 0.01;

    private final Random random = new Random(1);

    static Settings settings(Policy policy, int budget) {
        return Settings.builder()
                .kernel(KernelType.RBF)
                .sigma(SIGMA)
                .lambda(LAMBDA)
                .halfLife(Settings.NO_FORGETTING)
                .policy(policy)
                .budget(budget)
                .build();
    }

    double[] point() {
        return DoubleStream.generate(random::nextGaussian).limit(FEATURES).toArray();
    }

    double label(double[] x) {
        return Math.sin(x[0]) + x[1] * x[2] / 2 + 0.1 * random.nextGaussian();
    }

    Sample sample() {
        double[] x = point();
        return new Sample(Row.vector(x), Label.of(label(x)));
    }
}
