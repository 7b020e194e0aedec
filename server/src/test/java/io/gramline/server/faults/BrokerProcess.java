package io.gramline.server.faults;

import io.gramline.server.broker.EmbeddedBroker;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** A Kafka node alone in a process. Its arguments are a directory, a port, and settings written {@code name=value}. */
final class BrokerProcess {
    private BrokerProcess() {}

    public static void main(String[] args) throws Exception {
        Map<String, String> settings = Arrays.stream(args)
                .skip(2)
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(setting -> setting[0], setting -> setting[1]));
        try (var unused = EmbeddedBroker.start(Path.of(args[0]), Integer.parseInt(args[1]), settings)) {
            // Standard input ends with the tests' process, so no broker outlives it.
            System.in.readAllBytes();
        }
    }
}
