package io.gramline.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gramline.streams.topic.KafkaClients;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A process that listens, and prints each of its addresses after its name. */
final class Node implements AutoCloseable {
    private final Process process;
    private final Map<String, String> addresses = new HashMap<>();

    /** Returns once the process has printed its Kafka address, which comes last. */
    Node(ProcessBuilder program) throws IOException {
        process = program.start();
        BufferedReader lines = process.inputReader(UTF_8);
        while (!addresses.containsKey("Kafka")) {
            String line = lines.readLine();
            if (line == null) {
                throw new IOException(program.command() + " ended before it was ready");
            }
            String[] words = line.strip().split(" +", 2);
            addresses.put(words[0], words[words.length - 1]);
        }
    }

    String address(String name) {
        return Objects.requireNonNull(addresses.get(name), name);
    }

    KafkaClients kafka() {
        return new KafkaClients(address("Kafka"), Map.of());
    }

    @Override
    public void close() {
        process.toHandle().destroy();
        var unused = process.onExit().join();
    }
}
