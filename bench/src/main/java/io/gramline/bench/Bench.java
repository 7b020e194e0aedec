package io.gramline.bench;

import io.gramline.core.linalg.Routines;
import io.gramline.core.settings.Policy;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** Prints the table of speeds as Markdown. */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) throws RunnerException {
        System.out.println("Java " + Runtime.version() + ", " + Routines.describe() + "\n");
        System.out.println("| what | Gramline | against | its time | ratio |\n| --- | --- | --- | --- | --- |");
        double plainUpdate = Jmh.microseconds(PlainJava.class, "learn", Map.of());
        for (Policy policy : Policy.values()) {
            row(
                    "learning a sample, `" + policy.name().toLowerCase(Locale.ROOT) + "`",
                    Jmh.microseconds(GramlineCore.class, "learn", Map.of("policy", policy)),
                    "EJML: one product and one rank-one update",
                    plainUpdate);
        }
        row(
                "one prediction",
                Jmh.microseconds(GramlineCore.class, "predict", Map.of()),
                "a scalar loop",
                Jmh.microseconds(PlainJava.class, "predict", Map.of()));
    }

    private static void row(String what, double own, String peer, double peers) {
        System.out.printf(
                Locale.ROOT, "| %s | %.3g µs | %s | %.3g µs | %.1f× |%n", what, own, peer, peers, peers / own);
    }
}
