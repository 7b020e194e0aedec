package io.gramline.server.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;

/** The process's standard streams. It writes UTF-8. */
public final class StandardStreams {
    private StandardStreams() {}

    /** The reader of a pipe, such as {@code head}, has had enough. */
    public static final class ReaderGone extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    public static boolean isNamedBy(Path path) {
        return path.toString().equals("-");
    }

    /** The file, or standard input for a dash. */
    public static InputStream open(Path path) throws IOException {
        return isNamedBy(path) ? System.in : Files.newInputStream(path);
    }

    public static PrintWriter output() {
        return new PrintWriter(loud(new FileOutputStream(FileDescriptor.out), "standard output"), true, UTF_8);
    }

    /** The launcher filters the JVM's own standard error, and hands over the real one under another number. */
    public static PrintWriter error() throws ReflectiveOperationException {
        FileDescriptor descriptor = FileDescriptor.err;
        Integer number = Integer.getInteger("gramline.stderr");
        if (number != null) {
            Constructor<FileDescriptor> numbered = FileDescriptor.class.getDeclaredConstructor(int.class);
            numbered.setAccessible(true);
            descriptor = numbered.newInstance(number);
        }
        System.setErr(new PrintStream(new FileOutputStream(descriptor), true, UTF_8));
        return new PrintWriter(System.err, true, UTF_8);
    }

    /** A PrintWriter hides failed writes, so a full disk would pass for success. */
    public static OutputStream loud(OutputStream bytes, String name) {
        return new FilterOutputStream(bytes) {
            @Override
            public void write(byte[] data, int offset, int length) {
                try {
                    out.write(data, offset, length);
                } catch (IOException e) {
                    throw "Broken pipe".equals(e.getMessage())
                            ? new ReaderGone()
                            : CommandException.cannot("write " + name, e);
                }
            }
        };
    }
}
