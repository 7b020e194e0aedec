package io.gramline.bench.core;

import io.gramline.bench.workload.Programs;
import io.gramline.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;

/** The programs in {@code bench/peers}, on one thread. */
final class Peers {
    private static final Path INSTALLED = Path.of(System.getProperty("peers"));

    private Peers() {}

    static String versions() throws IOException, InterruptedException {
        return run(INSTALLED.resolve("native"), "versions") + "; scikit-learn "
                + run(INSTALLED.resolve("bin/python"), "-c", "import sklearn; print(sklearn.__version__)");
    }

    static double nativeMicroseconds(String what, Workload workload) throws IOException, InterruptedException {
        return Double.parseDouble(
                run(INSTALLED.resolve("native"), what, workload.budget(), workload.features(), workload.sigma()));
    }

    static double scikitLearnMicroseconds(Workload workload, int rows) throws IOException, InterruptedException {
        return Double.parseDouble(run(
                INSTALLED.resolve("bin/python"),
                "bench/peers/kernel_ridge.py",
                workload.budget(),
                workload.features(),
                workload.sigma(),
                rows));
    }

    private static String run(Object... command) throws IOException, InterruptedException {
        ProcessBuilder program = Programs.of(command);
        // Such variables could hold OpenBLAS to the kernels of an older processor.
        program.environment().keySet().removeIf(name -> name.startsWith("OPENBLAS_"));
        program.environment().put("OMP_NUM_THREADS", "1");
        return Programs.output(program);
    }
}
