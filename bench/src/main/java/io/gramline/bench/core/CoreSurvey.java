package io.gramline.bench.core;

import io.gramline.bench.table.Table;
import io.gramline.bench.workload.Workload;
import io.gramline.bench.workload.Workload.Form;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.settings.Policy;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.runner.RunnerException;

/** The library's costs as one thing at a time departs from the standard workload. */
public final class CoreSurvey {
    private static final Workload STANDARD = Workload.STANDARD;

    private CoreSurvey() {}

    public static void print() throws RunnerException {
        Table.header("workload", "learning a sample", "allocates", "one prediction", "allocates");
        row("standard", STANDARD);
        row("`window`", STANDARD.with(Policy.WINDOW));
        row("`prune`", STANDARD.with(Policy.PRUNE));
        for (KernelType kernel : EnumSet.complementOf(EnumSet.of(KernelType.RBF))) {
            row("`" + kernel.name().toLowerCase(Locale.ROOT) + "`", STANDARD.with(kernel));
        }
        for (int features : List.of(2, 100, 500)) {
            row(features + " features", STANDARD.withFeatures(features));
        }
        for (int budget : List.of(32, 64, 128, 1024, 4096)) {
            row(String.format(Locale.ROOT, "budget %,d", budget), STANDARD.withBudget(budget));
        }
        row("named features", STANDARD.with(Form.NAMED));
        row("4 of them text", STANDARD.with(Form.TEXT));
        row("3 classes", STANDARD.with(Form.CLASSES));
        row("tuned, between rounds", STANDARD.with(Form.TUNED));
        row(
                "256-bit vectors",
                STANDARD,
                List.of(
                        Jmh.VECTORS.get(0),
                        "-XX:MaxVectorSize=32",
                        "-XX:+IgnoreUnrecognizedVMOptions",
                        "-XX:UseAVX=2"));
        row("the scalar twin", STANDARD, List.of());
        Jmh.Cost interval = Jmh.run("predictInterval", STANDARD, Jmh.VECTORS);
        Table.row("with an interval", "", "", Table.time(interval.microseconds()), bytes(interval));
    }

    private static void row(String name, Workload workload) throws RunnerException {
        row(name, workload, Jmh.VECTORS);
    }

    private static void row(String name, Workload workload, List<String> javaOptions) throws RunnerException {
        Jmh.Cost learning = Jmh.run("learn", workload, javaOptions),
                predicting = Jmh.run("predict", workload, javaOptions);
        Table.row(
                name,
                Table.time(learning.microseconds()),
                bytes(learning),
                Table.time(predicting.microseconds()),
                bytes(predicting));
    }

    private static String bytes(Jmh.Cost cost) {
        return String.format(Locale.ROOT, "%,.0f B", cost.bytes());
    }
}
