package io.gramline.bench;

import io.gramline.bench.core.CoreSurvey;
import io.gramline.bench.core.CoreTargets;
import io.gramline.bench.core.FileEvaluation;
import io.gramline.bench.server.ServerSurvey;
import io.gramline.bench.server.ServerTargets;
import io.gramline.bench.table.Targets;
import io.gramline.core.linalg.Routines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.openjdk.jmh.runner.RunnerException;

/** Prints the parts that are named, or else all that have targets. */
public final class Bench {
    private static final List<String> TARGETS = List.of("core", "evaluate", "kafka", "serving");

    private Bench() {}

    public static void main(String[] args) throws IOException, InterruptedException, RunnerException {
        List<String> parts = args.length == 0 ? TARGETS : List.of(args);
        System.out.printf(
                "Java %s, %d cores, %s; %s%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                Routines.describe(),
                CoreTargets.peers());
        if (!Collections.disjoint(parts, TARGETS)) {
            Targets.header();
        }
        // Not the system's temporary folder, which may be in memory, where a sync costs nothing.
        Path scratch = Files.createTempDirectory(Path.of("bench", "target"), "scratch");
        try {
            for (String part : parts) {
                print(part, scratch);
            }
        } finally {
            Utils.delete(scratch.toFile());
        }
    }

    private static void print(String part, Path scratch) throws IOException, InterruptedException, RunnerException {
        switch (part) {
            case "core" -> CoreTargets.print();
            case "evaluate" -> FileEvaluation.print(scratch);
            case "kafka" -> ServerTargets.printLearning(scratch);
            case "serving" -> ServerTargets.printServing(scratch);
            case "library" -> CoreSurvey.print();
            case "interfaces" -> ServerSurvey.print(scratch);
            default -> throw new IllegalArgumentException(part + " is none of " + TARGETS + ", library and interfaces");
        }
    }
}
