package io.gramline.server.access;

import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A server's TLS, for gRPC and HTTP alike.
 *
 * @param clients the authorities of which a caller must show a certificate; null if it need show none
 */
public record Tls(KeyManagerFactory identity, @Nullable TrustManagerFactory clients) {}
