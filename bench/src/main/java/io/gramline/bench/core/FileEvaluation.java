package io.gramline.bench.core;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.math.Quantiles;
import io.gramline.bench.table.Targets;
import io.gramline.bench.workload.Programs;
import io.gramline.bench.workload.Workload;
import io.gramline.core.learner.Learner;
import io.gramline.core.sample.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code evaluate} command against the learner alone on the same rows. Each starts cold, in a new JVM. */
public final class FileEvaluation {
    private static final int ROWS = 200_000, RUNS = 3;
    private static final Workload WORKLOAD = Workload.STANDARD;

    private FileEvaluation() {}

    public static void print(Path scratch) throws IOException, InterruptedException {
        Path file = scratch.resolve("rows.csv");
        String header = IntStream.rangeClosed(0, WORKLOAD.features())
                .mapToObj(i -> "x" + i)
                .collect(Collectors.joining(","));
        Files.write(
                file,
                Stream.concat(Stream.of(header), WORKLOAD.messages().limit(ROWS).map(FileEvaluation::line))
                        .toList());
        double[] command = new double[RUNS], alone = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            String json = Programs.output(Programs.gramline(
                    "evaluate",
                    file,
                    "--json",
                    "--kernel=rbf",
                    "--sigma=" + WORKLOAD.sigma(),
                    "--lambda=" + Workload.LAMBDA,
                    "--half-life=off"));
            command[run] =
                    new ObjectMapper().readTree(json).get("rowsPerSecond").asDouble();
            alone[run] = Double.parseDouble(Programs.output(Programs.java(FileEvaluation.class, ROWS)));
        }
        Targets.share(
                "`evaluate` on 200,000 CSV rows",
                Quantiles.median().compute(command),
                "the learner alone, as cold",
                Quantiles.median().compute(alone),
                80);
    }

    private static String line(io.gramline.v1.Sample sample) {
        return sample.getVectorList().stream().map(value -> value + ",").collect(Collectors.joining())
                + sample.getLabel().getNumberValue();
    }

    /** Prints the rate of the learner alone. */
    public static void main(String[] args) {
        List<Sample> samples = WORKLOAD.samples(Integer.parseInt(args[0]));
        System.gc();
        long start = System.nanoTime();
        try (Learner learner = new Learner(WORKLOAD.settings())) {
            samples.forEach(learner::learn);
        }
        System.out.println(samples.size() * 1e9 / (System.nanoTime() - start));
    }
}
