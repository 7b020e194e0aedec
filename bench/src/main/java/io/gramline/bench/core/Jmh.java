package io.gramline.bench.core;

import io.gramline.bench.workload.Workload;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one of the {@link LibraryCalls} in a JVM of its own. */
public final class Jmh {
    static final List<String> VECTORS = List.of("--add-modules=jdk.incubator.vector");

    private static final int ITERATIONS = 5;

    /** What one call takes in the median iteration. */
    public record Cost(double microseconds, double bytes) {
        public double perSecond() {
            return 1e6 / microseconds;
        }
    }

    private Jmh() {}

    public static Cost learning(Workload workload) throws RunnerException {
        return run("learn", workload, VECTORS);
    }

    static Cost run(String method, Workload workload, List<String> javaOptions) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(LibraryCalls.class.getName() + "." + method + "$")
                .param("workload", workload.spelt())
                .jvmArgs(javaOptions.toArray(String[]::new))
                .addProfiler(GCProfiler.class)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MICROSECONDS)
                .forks(1)
                .warmupIterations(3)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(ITERATIONS)
                .measurementTime(TimeValue.milliseconds(500))
                .shouldFailOnError(true)
                .build();
        // JMH passes on the fork's warnings, which would land inside the table.
        RunResult result = new Runner(options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT))
                .runSingle();
        return new Cost(
                result.getPrimaryResult().getStatistics().getPercentile(50),
                Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                        .getStatistics()
                        .getPercentile(50));
    }
}
