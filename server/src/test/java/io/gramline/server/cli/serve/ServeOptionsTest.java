package io.gramline.server.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ServeOptionsTest {
    @TempDir
    Path folder;

    private ServerOptions parse(String... args) {
        ServeOptions options = new ServeOptions();
        new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(args);
        return options.in(folder);
    }

    @Test
    void theDefaultIsAnEmbeddedBrokerOnLoopback() {
        assertThat(parse())
                .isEqualTo(new ServerOptions(
                        "127.0.0.1", 8001, 9092, folder, null, Map.of(), "gramline", ServerOptions.Role.ALL, true));
    }

    @Test
    void optionsReachTheServer() throws IOException {
        Path config = Files.writeString(folder.resolve("kafka.properties"), "security.protocol=SSL\n");
        ServerOptions options = parse("--no-auto-create", "--role=predict", "--kafka-config=" + config);
        assertThat(options.autoCreate()).isFalse();
        assertThat(options.role()).isEqualTo(ServerOptions.Role.PREDICT);
        assertThat(options.kafkaConfig()).isEqualTo(Map.of("security.protocol", "SSL"));
    }
}
