package io.gramline.server;

import static io.gramline.server.Samples.FIXED;
import static io.gramline.server.Samples.assertPredicts;
import static io.gramline.server.Samples.learnt;
import static io.gramline.server.Samples.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gramline.v1.PredictResponse;
import io.gramline.v1.Sample;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GramlineServerTest {
    @TempDir
    Path directory;

    private ServerOptions options(int grpcPort, int kafkaPort, String bootstrapServers) {
        Map<String, String> impatient = Map.of("default.api.timeout.ms", "500", "request.timeout.ms", "500");
        return new ServerOptions(
                "127.0.0.1",
                grpcPort,
                kafkaPort,
                directory,
                bootstrapServers,
                impatient,
                "gramline",
                ServerOptions.Role.ALL,
                true);
    }

    private static void assertRefused(ServerOptions options, String cause) {
        assertThatThrownBy(() -> GramlineServer.start(options).close())
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("\n");
    }

    @Test
    void theEmbeddedBrokerKeepsModelsOverARestart() throws Exception {
        List<Sample> samples = stream("kept", "", 600, 1);
        PredictResponse before;
        try (GramlineServer server = GramlineServer.start(ServerOptions.onFreePorts(directory));
                TestClient client = new TestClient(server)) {
            client.create("kept", FIXED);
            client.learn(samples.subList(0, 500));
            before = client.predict("kept", "");
            assertRefused(ServerOptions.onFreePorts(directory), "is using the data directory");
        }
        try (GramlineServer server = GramlineServer.start(ServerOptions.onFreePorts(directory));
                TestClient client = new TestClient(server)) {
            assertThat(client.predict("kept", "")).isEqualTo(before);
            client.learn(samples.subList(500, 600));
            assertPredicts(client.predict("kept", ""), learnt(FIXED, samples));
        }
    }

    @Test
    void aBusyPortOrASilentBrokerIsNamedInOneLine() throws Exception {
        try (ServerSocket busy = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            int port = busy.getLocalPort();
            assertRefused(options(port, 0, null), "gRPC on 127.0.0.1:" + port);
            assertRefused(options(0, port, null), "Kafka on 127.0.0.1:" + port);
            assertRefused(options(0, 0, "127.0.0.1:" + port), "cannot reach Kafka at 127.0.0.1:" + port);
        }
    }

    @Test
    void aFileCannotBeTheDataDirectory() throws Exception {
        assertRefused(ServerOptions.onFreePorts(Files.createFile(directory.resolve("file"))), "as the data directory");
    }
}
