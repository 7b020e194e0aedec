package io.gramline.server.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gramline.core.sample.InvalidInputException;
import io.gramline.server.access.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Reads tokens, certificates and keys. A failure names the file or the variable, and nothing of what it holds. */
public final class Credentials {
    private Credentials() {}

    /** From the file if one is named, else from the variable; null if that is not set. No option takes a secret itself, since others can list a process's arguments. */
    public static <T> @Nullable T secret(@Nullable Path file, String variable, Function<String, T> parse) {
        if (file != null) {
            return from(file.toString(), () -> parse.apply(new String(read(file), UTF_8)));
        }
        String text = System.getenv(variable);
        return text == null ? null : from(variable, () -> parse.apply(text));
    }

    public static KeyManagerFactory identity(Path certificate, Path key) {
        return from(certificate + " with " + key, () -> Pem.identity(read(certificate), read(key)));
    }

    public static TrustManagerFactory authorities(Path certificates) {
        return from(certificates.toString(), () -> Pem.authorities(read(certificates)));
    }

    private static <T> T from(String source, Supplier<T> parse) {
        try {
            return parse.get();
        } catch (InvalidInputException e) {
            throw new CommandException("cannot use " + source + ": " + e.getMessage(), e);
        }
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw CommandException.cannot("read " + file, e);
        }
    }
}
