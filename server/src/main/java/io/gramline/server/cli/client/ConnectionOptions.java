package io.gramline.server.cli.client;

import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import io.gramline.server.access.Tokens;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.cli.terminal.Credentials;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches its server, and proves who it is. */
public final class ConnectionOptions {
    /** How gRPC reports an answer from something else, such as the HTTP port or a TLS port. */
    private static final Pattern NOT_GRPC = Pattern.compile("Network closed|HTTP status code");

    @Option(
            names = "--server",
            order = 90,
            paramLabel = "HOST:PORT",
            defaultValue = "${env:GRAMLINE_SERVER:-127.0.0.1:8001}",
            description = "The server's gRPC address. Default: ${DEFAULT-VALUE}.")
    String server = "";

    @Option(
            names = "--token-file",
            order = 91,
            paramLabel = "FILE",
            defaultValue = "${env:GRAMLINE_TOKEN_FILE}",
            description = "Holds the bearer token. GRAMLINE_TOKEN can hold it instead.")
    @Nullable
    Path tokenFile;

    @Option(
            names = "--tls",
            order = 92,
            arity = "0",
            fallbackValue = "true",
            defaultValue = "${env:GRAMLINE_TLS:-false}",
            description = "Use TLS, and trust the JDK's authorities.")
    boolean tls;

    @Option(
            names = "--ca-cert",
            order = 93,
            paramLabel = "FILE",
            defaultValue = "${env:GRAMLINE_CA_CERT}",
            description = "Use TLS, and trust these authorities, in PEM.")
    @Nullable
    Path authorities;

    @Option(
            names = "--client-cert",
            order = 94,
            paramLabel = "FILE",
            defaultValue = "${env:GRAMLINE_CLIENT_CERT}",
            description = "Use TLS, and show this certificate, in PEM.")
    @Nullable
    Path certificate;

    @Option(
            names = "--client-key",
            order = 95,
            paramLabel = "FILE",
            defaultValue = "${env:GRAMLINE_CLIENT_KEY}",
            description = "Its private key, in PEM.")
    @Nullable
    Path key;

    @Option(
            names = "--insecure",
            order = 96,
            arity = "0",
            fallbackValue = "true",
            defaultValue = "${env:GRAMLINE_INSECURE:-false}",
            description = "Send the token beyond loopback without TLS.")
    boolean insecure;

    boolean isHostAndPort() {
        try {
            return server.matches("[^/]+:\\d{1,5}") && new URI("//" + server).getAuthority() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    public Client connect() {
        String authorization = Credentials.secret(tokenFile, "GRAMLINE_TOKEN", Tokens::header);
        if (authorization != null && !usesTls() && !insecure && !isLoopback()) {
            throw new CommandException(
                    "the token would cross the network unencrypted; give --tls or --ca-cert, or say --insecure");
        }
        return new Client(server, usesTls() ? tlsCredentials() : InsecureChannelCredentials.create(), authorization);
    }

    private boolean usesTls() {
        return tls || authorities != null || certificate != null || key != null;
    }

    private boolean isLoopback() {
        String host = server.substring(0, server.lastIndexOf(':'));
        return host.equalsIgnoreCase("localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }

    private ChannelCredentials tlsCredentials() {
        TlsChannelCredentials.Builder credentials = TlsChannelCredentials.newBuilder();
        if (authorities != null) {
            credentials.trustManager(Credentials.authorities(authorities).getTrustManagers());
        }
        if (certificate != null && key != null) {
            credentials.keyManager(Credentials.identity(certificate, key).getKeyManagers());
        } else if (certificate != null || key != null) {
            throw new CommandException("a client certificate needs both --client-cert and --client-key");
        }
        return credentials.build();
    }

    /** Names the option that mends a failed call, if one of these does. */
    RuntimeException explain(StatusRuntimeException failure) {
        if (Client.is(failure, Status.Code.UNAUTHENTICATED)) {
            return new CommandException(
                    "the server needs one of its tokens; give it with --token-file or GRAMLINE_TOKEN", failure);
        }
        List<Throwable> causes = Throwables.getCausalChain(failure);
        if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return new CommandException(
                    "the certificate of " + server + " is not trusted ("
                            + Throwables.getRootCause(failure).getMessage() + "); --ca-cert names its authority",
                    failure);
        }
        // A status with a cause was made on this side, by the transport.
        boolean unanswered = causes.size() > 1
                || Client.describe(failure).startsWith("CallOptions deadline")
                || NOT_GRPC.matcher(Client.describe(failure)).lookingAt();
        if (!unanswered) {
            return failure;
        }
        String advice = "start one with 'gramline serve', or name its address with --server";
        if (causes.stream()
                .noneMatch(cause -> cause instanceof ConnectException || cause instanceof UnknownHostException)) {
            advice = usesTls()
                    ? "check that it has TLS on, and whether it needs a --client-cert from its own authority"
                    : "check that this is its gRPC port (--server), and give --tls or --ca-cert if it has TLS on";
        }
        return new CommandException("no Gramline server answers gRPC at " + server + "; " + advice, failure);
    }
}
