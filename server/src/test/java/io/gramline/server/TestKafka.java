package io.gramline.server;

import io.gramline.server.broker.EmbeddedBroker;
import io.gramline.streams.topic.KafkaClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.testcontainers.kafka.KafkaContainer;

/** The one broker of a test run: embedded, or a container under {@code -Pcontainers}. */
final class TestKafka implements AutoCloseable {
    private final Path directory = Files.createTempDirectory("gramline-test");
    private final AutoCloseable broker;
    private final String bootstrapServers;

    private TestKafka() throws IOException {
        String image = System.getProperty("gramline.kafkaImage");
        if (image == null) {
            EmbeddedBroker embedded = EmbeddedBroker.start(directory.resolve("broker"), 0);
            broker = embedded;
            bootstrapServers = embedded.bootstrapServers();
        } else {
            KafkaContainer container = new KafkaContainer(image);
            container.start();
            broker = container;
            bootstrapServers = container.getBootstrapServers();
        }
    }

    static TestKafka shared(ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(
                        TestKafka.class,
                        unused -> {
                            try {
                                return new TestKafka();
                            } catch (IOException e) {
                                throw new IllegalStateException(e);
                            }
                        },
                        TestKafka.class);
    }

    String bootstrapServers() {
        return bootstrapServers;
    }

    KafkaClients clients() {
        return new KafkaClients(bootstrapServers, Map.of());
    }

    Path newDirectory() throws IOException {
        return Files.createTempDirectory(directory, "data");
    }

    @Override
    public void close() throws Exception {
        broker.close();
        Utils.delete(directory.toFile());
    }
}
