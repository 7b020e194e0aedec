package io.gramline.bench.core;

import io.gramline.bench.table.Targets;
import io.gramline.bench.workload.Workload;
import io.gramline.core.settings.Policy;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.runner.RunnerException;

/** The library against OpenBLAS, dlib and scikit-learn. */
public final class CoreTargets {
    private static final Workload STANDARD = Workload.STANDARD;

    private CoreTargets() {}

    public static String peers() throws IOException, InterruptedException {
        return Peers.versions();
    }

    public static void print() throws IOException, InterruptedException, RunnerException {
        for (Policy policy : List.of(Policy.ABSORB, Policy.WINDOW)) {
            againstBlas(STANDARD.with(policy), 2);
            againstBlas(STANDARD.with(policy).withBudget(2048), 3);
        }
        Targets.faster(
                "learning a sample",
                Jmh.learning(STANDARD).microseconds(),
                "dlib `krls`",
                Peers.nativeMicroseconds("krls-learn", STANDARD),
                100);
        Targets.faster(
                "one prediction",
                Jmh.run("predict", STANDARD, Jmh.VECTORS).microseconds(),
                "dlib `krls`",
                Peers.nativeMicroseconds("krls-predict", STANDARD),
                5);
        Targets.faster(
                "1,024 predictions",
                Jmh.run("predictBatch", STANDARD, Jmh.VECTORS).microseconds(),
                "scikit-learn `KernelRidge`",
                Peers.scikitLearnMicroseconds(STANDARD, LibraryCalls.BATCH),
                2);
    }

    private static void againstBlas(Workload workload, int times)
            throws IOException, InterruptedException, RunnerException {
        String policy = workload.policy().name().toLowerCase(Locale.ROOT);
        Targets.faster(
                String.format(Locale.ROOT, "learning a sample, `%s`, budget %,d", policy, workload.budget()),
                Jmh.learning(workload).microseconds(),
                "three OpenBLAS calls",
                Peers.nativeMicroseconds(policy, workload),
                times);
    }
}
