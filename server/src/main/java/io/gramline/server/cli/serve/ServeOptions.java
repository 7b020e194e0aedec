package io.gramline.server.cli.serve;

import io.gramline.server.ServerOptions;
import io.gramline.server.StartupException;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.limits.CallLimits;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How {@code serve} and {@code demo} run. Each option can also come from the environment. */
final class ServeOptions {
    static final String ENVIRONMENT = "%nEach option can also be set in the environment, such as GRAMLINE_GRPC_PORT.";

    @Option(
            names = "--grpc-port",
            paramLabel = "PORT",
            converter = Port.class,
            defaultValue = "${env:GRAMLINE_GRPC_PORT:-8001}",
            description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
    int grpcPort;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            converter = Port.class,
            defaultValue = "${env:GRAMLINE_HTTP_PORT:-8000}",
            description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
    int httpPort;

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            converter = Port.class,
            defaultValue = "${env:GRAMLINE_KAFKA_PORT:-9092}",
            description = "Of the embedded broker. Default: ${DEFAULT-VALUE}.")
    int kafkaPort;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            defaultValue = "${env:GRAMLINE_BIND:-127.0.0.1}",
            description = "Where gRPC and HTTP listen. Default: ${DEFAULT-VALUE}.")
    String bind = "";

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            defaultValue = "${env:GRAMLINE_DATA_DIR}",
            description =
                    "Local state and the embedded broker's topics. Default: gramline-data; for demo, a temporary one.")
    @Nullable
    Path dataDir;

    @Option(
            names = "--no-auto-create",
            arity = "0",
            fallbackValue = "true",
            defaultValue = "${env:GRAMLINE_NO_AUTO_CREATE:-false}",
            description = "Reject samples for a model that does not exist.")
    boolean noAutoCreate;

    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOSTS",
            defaultValue = "${env:GRAMLINE_BOOTSTRAP_SERVERS}",
            description = "A Kafka cluster, as HOST:PORT,... Default: an embedded broker.")
    @Nullable
    String bootstrapServers;

    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            defaultValue = "${env:GRAMLINE_KAFKA_CONFIG}",
            description = "Properties for every Kafka client, such as TLS and SASL.")
    @Nullable
    Path kafkaConfig;

    @Option(
            names = "--topic-prefix",
            paramLabel = "NAME",
            defaultValue = "${env:GRAMLINE_TOPIC_PREFIX:-gramline}",
            description = "Starts every topic's name. Default: ${DEFAULT-VALUE}.")
    String topicPrefix = "";

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            defaultValue = "${env:GRAMLINE_ROLE:-all}",
            description = "all, learn or predict. Default: ${DEFAULT-VALUE}.")
    ServerOptions.Role role = ServerOptions.Role.ALL;

    @Mixin
    AccessOptions access = new AccessOptions();

    Running start(Path directory) throws StartupException {
        return Running.start(in(directory), httpPort, access.access(), CallLimits.standard());
    }

    ServerOptions in(Path directory) {
        return new ServerOptions(
                bind,
                grpcPort,
                kafkaPort,
                directory,
                bootstrapServers,
                kafkaProperties(),
                topicPrefix,
                role,
                !noAutoCreate);
    }

    private Map<String, String> kafkaProperties() {
        if (kafkaConfig == null) {
            return Map.of();
        }
        Properties properties = new Properties();
        try (Reader text = Files.newBufferedReader(kafkaConfig)) {
            properties.load(text);
        } catch (IOException e) {
            throw CommandException.cannot("read " + kafkaConfig, e);
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }

    static final class Port implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65_535) {
                throw new TypeConversionException("expected a port from 0 to 65535, not " + text);
            }
            return Integer.parseInt(text);
        }
    }
}
