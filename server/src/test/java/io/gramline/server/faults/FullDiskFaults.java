package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Fills the disk of a server with an embedded broker. {@code -Ddisk} names a folder on a small file system of its own. */
class FullDiskFaults {
    private static final long LARGEST_DISK = 2L << 30;

    @Test
    void noAcknowledgedSampleIsLost(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        Path disk = Files.createTempDirectory(Path.of(System.getProperty("disk")), "gramline");
        assertThat(Files.getFileStore(disk).getTotalSpace())
                .as("the size of the disk to fill")
                .isLessThan(LARGEST_DISK);
        for (String folder : List.of("gramline-broker", "gramline-state")) {
            Files.createSymbolicLink(directory.resolve(folder), Files.createDirectory(disk.resolve(folder)));
        }
        Path ballast = disk.resolve("ballast");
        try (Node server = Node.server(directory).start();
                Load load = new Load(server.awaitAnswer(), server.kafka(), Map.of())) {
            for (int time = 0; time < 3; time++) {
                // A different write is the first to fail each time.
                fill(ballast, time * 300_000L);
                int status = server.awaitExit();
                assertThat(status).isNotZero();
                assertThat(server.log()).contains("No space left on device");

                Files.delete(ballast);
                server.start().awaitAnswer();
                load.awaitProgress();
            }
            System.out.println(load.audit());
            assertThat(server.log()).doesNotContain("LOST", "TaskCorrupted");
        } finally {
            Utils.delete(disk.toFile());
        }
    }

    private static void fill(Path file, long spared) throws IOException {
        byte[] block = new byte[4096];
        try (OutputStream out = Files.newOutputStream(file)) {
            FileStore disk = Files.getFileStore(file);
            while (disk.getUsableSpace() > spared + 16L * block.length) {
                out.write(block);
            }
        }
    }
}
