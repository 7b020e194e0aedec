package io.gramline.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.server.Samples;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import io.gramline.v1.ModelSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends {@code -Dsamples} through one model, and reads the server's heap, disk and error after each tenth. The model
 * tunes itself unless {@code -Dfixed} is given.
 */
class LongStreamFaults {
    private static final int BATCH = 10_000;
    private static final int BATCHES_AHEAD = 10;
    private static final int READINGS = 10;

    private record Reading(long heapBytes, long diskBytes, double rmse) {}

    @Test
    void heapDiskAndErrorStayFlat(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        int batches = Integer.getInteger("samples", 10_000_000) / BATCH / READINGS;
        ModelSettings.Builder settings =
                Boolean.getBoolean("fixed") ? Samples.FIXED.toBuilder() : ModelSettings.newBuilder();
        List<Reading> readings = new ArrayList<>();
        try (Node server = Node.server(directory).start()) {
            server.awaitAnswer().create("long", settings.setBudget(32).build());
            shortenTombstones(server);
            Deque<String> receipts = new ArrayDeque<>();
            for (int reading = 0; reading < READINGS; reading++) {
                long mostDisk = 0;
                for (int batch = 0; batch < batches; batch++) {
                    receipts.add(server.send(Samples.stream("long", "", BATCH, reading * batches + batch)));
                    while (receipts.size() > (batch == batches - 1 ? 0 : BATCHES_AHEAD)) {
                        server.awaitLearned(receipts.remove());
                    }
                    mostDisk = Math.max(mostDisk, size(directory.toFile()));
                }
                assertThat(server.info("long", "").getSamplesLearned()).isEqualTo((reading + 1L) * batches * BATCH);
                Reading now = new Reading(liveHeap(server), mostDisk, rmse(server));
                readings.add(now);
                System.out.printf(
                        "%,d samples: heap %d MB, disk at most %d MB, RMSE %.4f%n",
                        (reading + 1L) * batches * BATCH,
                        now.heapBytes() / 1_000_000,
                        now.diskBytes() / 1_000_000,
                        now.rmse());
            }
        }
        assertFlat(readings, Reading::heapBytes, 1, 1.2);
        // The disk levels off only once every topic has filled some segments.
        assertFlat(readings, Reading::diskBytes, READINGS / 2, 1.2);
        assertFlat(readings, Reading::rmse, 1, 1.5);
    }

    private static void assertFlat(
            List<Reading> readings, ToDoubleFunction<Reading> figure, int first, double allowance) {
        double early = readings.stream().limit(first).mapToDouble(figure).max().orElseThrow();
        assertThat(readings.stream().mapToDouble(figure)).allMatch(value -> value <= allowance * early);
    }

    /** They would outlast the run, so the disk could not level off within it. */
    private static void shortenTombstones(Node server) throws Exception {
        try (Admin admin = new KafkaClients(server.kafka(), Map.of()).admin()) {
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, new Topics("gramline").changelog()),
                            List.of(new AlterConfigOp(
                                    new ConfigEntry("delete.retention.ms", "20000"), AlterConfigOp.OpType.SET))))
                    .all()
                    .get();
        }
    }

    private static double rmse(Node server) {
        return Math.sqrt(Samples.stream("", "", 200, -1).stream()
                .mapToDouble(sample -> server.predict("long", "", BatchSolve.point(sample))
                                .getPredictions(0)
                                .getValue()
                        - sample.getLabel().getNumberValue())
                .map(error -> error * error)
                .average()
                .orElseThrow());
    }

    private static long liveHeap(Node server) throws IOException {
        Process histogram =
                new ProcessBuilder(Node.jdkTool("jcmd"), Long.toString(server.pid()), "GC.class_histogram").start();
        // The table ends with the total of bytes.
        String table = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
        return Long.parseLong(table.substring(table.lastIndexOf(' ') + 1));
    }

    /** Kafka's index files are sparse, and files come and go meanwhile. */
    private static long size(File file) {
        File[] children = file.listFiles();
        if (children == null) {
            return file.getName().endsWith("index") ? 0 : file.length();
        }
        return Arrays.stream(children).mapToLong(LongStreamFaults::size).sum();
    }
}
