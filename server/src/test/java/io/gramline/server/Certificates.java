package io.gramline.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;

/** PEM files made by the JDK's keytool: an authority, a server and a client that it signed, and a self-signed stranger. */
public record Certificates(Path folder) {
    private static final String PASSWORD = "changeit";

    public static Certificates in(Path folder) throws Exception {
        Path store = folder.resolve("keys.p12");
        generate(store, "ca", "-keyalg EC -ext bc:c");
        generate(store, "server", "-keyalg RSA -keysize 2048 -signer ca -ext san=ip:127.0.0.1");
        generate(store, "client", "-keyalg EC -signer ca");
        generate(store, "stranger", "-keyalg EC");
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        Certificates made = new Certificates(folder);
        for (String name : Collections.list(keys.aliases())) {
            write(
                    made.certificate(name),
                    "CERTIFICATE",
                    keys.getCertificate(name).getEncoded());
            write(
                    made.key(name),
                    "PRIVATE KEY",
                    keys.getKey(name, PASSWORD.toCharArray()).getEncoded());
        }
        return made;
    }

    private static void generate(Path store, String name, String options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-genkeypair",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD,
                "-alias",
                name,
                "-dname",
                "CN=" + name));
        command.addAll(List.of(options.split(" ")));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
    }

    private static void write(Path file, String kind, byte[] der) throws IOException {
        Files.writeString(
                file,
                "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + kind
                        + "-----\n");
    }

    public Path certificate(String name) {
        return folder.resolve(name + ".crt");
    }

    public Path key(String name) {
        return folder.resolve(name + ".key");
    }
}
