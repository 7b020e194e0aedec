package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.core.tuning.Challenger;
import io.gramline.streams.state.KeyState;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Kills a server and its embedded broker under load: {@code -Dkills} times, at moments that {@code -Dseed} picks. */
class KillFaults {
    private static final int KILLS_PER_AUDIT = 10;

    private enum Moment {
        CHECKPOINT,
        TUNING,
        ANY,
        /** A second kill comes while the server starts or restores. It is not counted. */
        TWICE
    }

    @Test
    void noKillLosesOrRepeatsASample(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        int kills = Integer.getInteger("kills", 3);
        Random random = new Random(Long.getLong("seed", 1));
        for (int from = 0; from < kills; from += KILLS_PER_AUDIT) {
            killAndAudit(directory.resolve("from-" + from), from, Math.min(kills, from + KILLS_PER_AUDIT), random);
        }
    }

    private static void killAndAudit(Path directory, int from, int to, Random random) throws Exception {
        Breakpoint breakpoint = new Breakpoint();
        try (Node server = Node.server(directory).start(breakpoint.javaOption());
                Load load = new Load(server.awaitAnswer(), server.kafka(), Map.of())) {
            for (int kill = from; kill < to; kill++) {
                Thread.sleep(random.nextInt(2000));
                long version = server.info("window", "k0").getVersion();
                String where = kill(server, Moment.values()[kill % Moment.values().length], breakpoint, random);
                long start = System.nanoTime();
                server.start(breakpoint.javaOption()).awaitAnswer();
                assertThat(server.predict("window", "k0", 0, 0).getVersion()).isGreaterThanOrEqualTo(version);
                double answered = (System.nanoTime() - start) / 1e9;
                load.awaitProgress();
                System.out.printf(
                        "kill %d, %s: answers after %.1f s, learns after %.1f s%n",
                        kill + 1, where, answered, (System.nanoTime() - start) / 1e9);
            }
            System.out.println(load.audit());
            assertThat(server.log()).doesNotContain("TaskCorrupted", "LOST", "missed records");
            assertThat(directory).isDirectoryNotContaining("glob:**librocksdb*");
        }
    }

    private static String kill(Node server, Moment moment, Breakpoint breakpoint, Random random) throws Exception {
        return switch (moment) {
            case CHECKPOINT -> breakpoint.kill(server, KeyState.class, "checkpoint", random);
            case TUNING -> breakpoint.kill(server, Challenger.class, "build", random);
            case ANY -> {
                server.kill();
                yield "at random";
            }
            case TWICE -> {
                server.kill();
                server.start();
                Thread.sleep(random.nextInt(8000));
                server.kill();
                yield "at random, and again while starting";
            }
        };
    }
}
