package io.gramline.streams;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.rocksdb.NativeLibraryLoader;

/** Keeps a killed process from leaving litter on disk. */
final class LocalState {
    private static final Pattern TASK = Pattern.compile("\\d+_\\d+");

    private LocalState() {}

    /** RocksDB unpacks its library to a temporary file, and would remove that only at a clean exit. */
    static void loadRocksDb() {
        try {
            Path folder = Files.createTempDirectory("gramline-rocksdb");
            try {
                NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
            } finally {
                // Windows keeps a loaded library's file, which is no reason to fail.
                try (Stream<Path> files = Files.list(folder)) {
                    files.forEach(file -> file.toFile().delete());
                }
                folder.toFile().delete();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * A task that was not closed may hold uncommitted writes. Kafka Streams would discard it too, but only after
     * logging it as corrupted.
     */
    static void discardUnclosed(Path stateDir) {
        if (!Files.exists(stateDir)) {
            return;
        }
        try (Stream<Path> found = Files.walk(stateDir.toRealPath(), 2)) {
            for (Path task : found.toList()) {
                if (TASK.matcher(task.getFileName().toString()).matches()
                        && !Files.exists(task.resolve(".checkpoint"))) {
                    Utils.delete(task.toFile());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
