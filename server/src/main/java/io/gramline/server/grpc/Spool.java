package io.gramline.server.grpc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A temporary file that holds an export on its way in or out, so that its size is no matter for the heap. */
final class Spool {
    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);

    final Path path;
    final FileChannel channel;

    Spool(Path directory) {
        try {
            path = Files.createTempFile(directory, "export", null);
            channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void delete() {
        try {
            channel.close();
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LOG.warn("Cannot delete {}: {}", path, e.toString());
        }
    }
}
