package io.gramline.server.access;

import io.gramline.core.sample.InvalidInputException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509KeyManager;

/** Reads certificates and keys. Vert.x parses the keys, since the JDK knows only one of their three forms. */
public final class Pem {
    private Pem() {}

    /** A certificate chain, its owner's first, with that one's private key. */
    public static KeyManagerFactory identity(byte[] chain, byte[] key) {
        PemKeyCertOptions pem =
                new PemKeyCertOptions().setCertValue(Buffer.buffer(chain)).setKeyValue(Buffer.buffer(key));
        KeyManagerFactory identity;
        try {
            identity = pem.getKeyManagerFactory(null);
            X509KeyManager keys = (X509KeyManager) identity.getKeyManagers()[0];
            String alias = pem.loadKeyStore(null).aliases().nextElement();
            if (belongTogether(keys.getPrivateKey(alias), keys.getCertificateChain(alias)[0].getPublicKey())) {
                return identity;
            }
        } catch (Exception e) {
            throw new InvalidInputException(
                    "expected a PEM certificate and its RSA or EC key in PEM, with no passphrase");
        }
        throw new InvalidInputException("the key is not that of the first certificate");
    }

    /** Otherwise the mistake would show only as failed handshakes. */
    private static boolean belongTogether(PrivateKey key, PublicKey certified) throws GeneralSecurityException {
        Signature signature =
                Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        return signature.verify(signed);
    }

    public static TrustManagerFactory authorities(byte[] certificates) {
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (var certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(certificates))) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
            if (store.size() == 0) {
                throw new CertificateException("there is none");
            }
            TrustManagerFactory authorities =
                    TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            authorities.init(store);
            return authorities;
        } catch (GeneralSecurityException | IOException e) {
            throw new InvalidInputException("expected one or more PEM certificates");
        }
    }
}
