package io.gramline.server;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.utils.Utils;

/** The directory of one server, locked while it runs. */
final class DataDirectory implements AutoCloseable {
    /** Closing any channel of a file drops this process's lock on it, so a second one is never opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final FileChannel lock;

    private DataDirectory(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    static DataDirectory open(Path path) throws StartupException {
        try {
            Path root = Files.createDirectories(path.toAbsolutePath()).toRealPath();
            if (HELD.contains(root)) {
                throw inUse(path);
            }
            FileChannel lock = FileChannel.open(
                    root.resolve("gramline.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw inUse(path);
            }
            HELD.add(root);
            DataDirectory directory = new DataDirectory(root, lock);
            Utils.delete(directory.spool().toFile());
            Files.createDirectories(directory.spool());
            return directory;
        } catch (IOException e) {
            throw new StartupException("cannot use " + path + " as the data directory: " + e, e);
        }
    }

    private static StartupException inUse(Path path) {
        return new StartupException(
                "another Gramline server is using the data directory " + path
                        + "; stop it, or choose another --data-dir",
                null);
    }

    Path broker() {
        return root.resolve("gramline-broker");
    }

    /** Local state mirrors one cluster's changelog, so that of an external cluster is kept apart. */
    Path state(boolean embedded) {
        return root.resolve(embedded ? "gramline-state" : "gramline-state-external");
    }

    /** Emptied at each start. */
    Path spool() {
        return root.resolve("gramline-spool");
    }

    @Override
    public void close() throws IOException {
        lock.close();
        HELD.remove(root);
    }
}
