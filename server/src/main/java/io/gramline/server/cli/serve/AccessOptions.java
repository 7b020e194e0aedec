package io.gramline.server.cli.serve;

import io.gramline.server.access.Access;
import io.gramline.server.access.Tls;
import io.gramline.server.access.Tokens;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.cli.terminal.Credentials;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who may call {@code serve} and {@code demo}. */
public final class AccessOptions {
    private static final String TOKENS = "GRAMLINE_TOKENS";

    @Option(
            names = "--tokens-file",
            paramLabel = "FILE",
            defaultValue = "${env:GRAMLINE_TOKENS_FILE}",
            description = "Bearer tokens, a line each, such as 'predict,learn TOKEN'. " + TOKENS
                    + " can hold the lines instead.")
    @Nullable
    Path tokensFile;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            defaultValue = "${env:GRAMLINE_TLS_CERT}",
            description = "The server's certificate chain, in PEM. Turns TLS on for gRPC and HTTP.")
    @Nullable
    Path certificate;

    @Option(
            names = "--tls-key",
            paramLabel = "FILE",
            defaultValue = "${env:GRAMLINE_TLS_KEY}",
            description = "Its private key, in PEM.")
    @Nullable
    Path key;

    @Option(
            names = "--tls-client-ca",
            paramLabel = "FILE",
            defaultValue = "${env:GRAMLINE_TLS_CLIENT_CA}",
            description = "Callers must show a certificate from one of these authorities.")
    @Nullable
    Path clientAuthorities;

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            split = ",",
            defaultValue = "${env:GRAMLINE_ALLOW_HOST}",
            description = "A name by which a server without tokens may be called over HTTP. May be repeated.")
    @Nullable
    List<String> hostNames;

    @Option(
            names = "--insecure",
            arity = "0",
            fallbackValue = "true",
            defaultValue = "${env:GRAMLINE_INSECURE:-false}",
            description = "Listen beyond loopback without tokens.")
    boolean insecure;

    public Access access() {
        Tokens tokens = Credentials.secret(tokensFile, TOKENS, Tokens::parse);
        return new Access(
                tokens == null ? Tokens.NONE : tokens,
                tls(),
                Objects.requireNonNullElse(hostNames, List.<String>of()).stream()
                        .map(name -> name.strip().toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet()),
                insecure);
    }

    private @Nullable Tls tls() {
        if (certificate == null && key == null && clientAuthorities == null) {
            return null;
        }
        if (certificate == null || key == null) {
            throw new CommandException("TLS needs both --tls-cert and --tls-key");
        }
        return new Tls(
                Credentials.identity(certificate, key),
                clientAuthorities == null ? null : Credentials.authorities(clientAuthorities));
    }
}
