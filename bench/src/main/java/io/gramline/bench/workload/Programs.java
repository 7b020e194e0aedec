package io.gramline.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Starts the other processes of a benchmark. Their errors go to this one's. */
public final class Programs {
    private Programs() {}

    public static ProcessBuilder of(Object... command) {
        return new ProcessBuilder(Stream.of(command).map(Object::toString).toList())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    public static ProcessBuilder gramline(Object... arguments) {
        return of(Stream.concat(Stream.of("bin/gramline"), Stream.of(arguments)).toArray());
    }

    /** A new JVM, with the options that Gramline's launcher gives for speed. */
    public static ProcessBuilder java(Class<?> main, Object argument) {
        return of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "--add-modules=jdk.incubator.vector",
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:+UseTransparentHugePages",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                argument);
    }

    /** What a program prints, once it has ended well. */
    public static String output(ProcessBuilder program) throws IOException, InterruptedException {
        Process process = program.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(program.command() + " failed");
        }
        return output.strip();
    }
}
