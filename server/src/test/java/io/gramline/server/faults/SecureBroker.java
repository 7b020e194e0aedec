package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The settings of a broker that demands TLS and SASL, and those of its clients. */
record SecureBroker(Path keyStore) {
    static final String PASSWORD = "only-for-this-test";
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"gramline\" password=\"%s\" %s;";

    static SecureBroker in(Path directory) throws IOException, InterruptedException {
        Path keyStore = directory.resolve("broker.p12");
        Process keytool = new ProcessBuilder(
                        Node.jdkTool("keytool"),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-storepass",
                        PASSWORD,
                        "-keystore",
                        keyStore.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        return new SecureBroker(keyStore);
    }

    List<String> brokerSettings() {
        return List.of(
                "listener.security.protocol.map=PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT",
                "inter.broker.listener.name=PLAINTEXT",
                "sasl.enabled.mechanisms=PLAIN",
                "sasl.mechanism.inter.broker.protocol=PLAIN",
                "listener.name.plaintext.plain.sasl.jaas.config="
                        + LOGIN.formatted(PASSWORD, "user_gramline=\"" + PASSWORD + "\""),
                "ssl.keystore.location=" + keyStore,
                "ssl.keystore.password=" + PASSWORD,
                "ssl.truststore.location=" + keyStore,
                "ssl.truststore.password=" + PASSWORD);
    }

    Map<String, String> clientSettings(String password) {
        return Map.of(
                "security.protocol",
                "SASL_SSL",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN.formatted(password, ""),
                "ssl.truststore.location",
                keyStore.toString(),
                "ssl.truststore.password",
                PASSWORD);
    }
}
