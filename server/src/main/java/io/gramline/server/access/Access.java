package io.gramline.server.access;

import io.gramline.server.StartupException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who may call a server.
 *
 * @param tls null for plain text
 * @param hostNames further names, in lower case, by which a server without tokens may be called over HTTP
 * @param insecure whether it may listen beyond loopback without tokens
 */
public record Access(Tokens tokens, @Nullable Tls tls, Set<String> hostNames, boolean insecure) {
    /** Anyone on this machine, and nobody else. */
    public static final Access LOCAL = new Access(Tokens.NONE, null, Set.of(), false);

    /** Resolves an address to listen on, and refuses one that would let strangers in. */
    public InetAddress listenAddress(String bind) throws StartupException {
        InetAddress address;
        try {
            address = InetAddress.getByName(bind);
        } catch (UnknownHostException e) {
            throw new StartupException(
                    "cannot listen on " + bind + ", which is no known address; choose another --bind", e);
        }
        if (!address.isLoopbackAddress() && !tokens.areRequired() && !insecure) {
            throw new StartupException(
                    "--bind " + bind + " would let anyone on the network read and change the models;"
                            + " give --tokens-file or GRAMLINE_TOKENS, or say --insecure",
                    null);
        }
        return address;
    }
}
