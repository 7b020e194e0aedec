package io.gramline.server;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to run a server.
 *
 * @param bind the address that gRPC listens on; the embedded broker always stays on loopback
 * @param grpcPort 0 picks a free port
 * @param kafkaPort the embedded broker's port; 0 picks a free one
 * @param dataDir holds the learners' local state, and the embedded broker's topics
 * @param bootstrapServers an external Kafka cluster, or null to start the embedded broker
 * @param kafkaConfig further properties for every Kafka client, such as those of TLS and SASL
 * @param autoCreate whether a sample for an unknown model creates it
 */
public record ServerOptions(
        String bind,
        int grpcPort,
        int kafkaPort,
        Path dataDir,
        @Nullable String bootstrapServers,
        Map<String, String> kafkaConfig,
        String topicPrefix,
        Role role,
        boolean autoCreate) {

    /** Which half of the work a process does. */
    public enum Role {
        ALL,
        LEARN,
        PREDICT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A server with an embedded broker, on free loopback ports. */
    public static ServerOptions onFreePorts(Path dataDir) {
        return new ServerOptions("127.0.0.1", 0, 0, dataDir, null, Map.of(), "gramline", Role.ALL, true);
    }
}
