package io.gramline.server.broker;

import io.gramline.streams.topic.UnpackedLimit;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** One combined Kafka node on loopback. This is the only class that touches Kafka's internal server API. */
public final class EmbeddedBroker implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private static final int NODE = 1;
    private static final String CONTROLLER = "CONTROLLER";

    private final KafkaRaftServer server;
    private final int port;

    private EmbeddedBroker(KafkaRaftServer server, int port) {
        this.server = server;
        this.port = port;
    }

    /** Port 0 picks a free one. */
    public static EmbeddedBroker start(Path directory, int port) throws IOException {
        return start(directory, port, Map.of());
    }

    /** The settings replace the embedded broker's own. */
    public static EmbeddedBroker start(Path directory, int port, Map<String, String> settings) throws IOException {
        int clientPort;
        int controllerPort;
        // Kafka must be told its ports, and reports a busy one only late and at length.
        try (ServerSocket client = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                ServerSocket controller = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            clientPort = client.getLocalPort();
            controllerPort = controller.getLocalPort();
        }
        String path = directory.toAbsolutePath().toString();
        if (path.contains(",")) {
            throw new IOException("Kafka cannot use a path with a comma in it");
        }
        if (!Files.exists(directory.resolve("meta.properties"))) {
            format(path);
        }
        Map<String, String> config = config(path, clientPort, controllerPort);
        config.putAll(settings);
        KafkaRaftServer server = new KafkaRaftServer(new KafkaConfig(config, false), Time.SYSTEM);
        server.startup();
        return new EmbeddedBroker(server, clientPort);
    }

    private static void format(String directory) throws IOException {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                    .setNodeId(NODE)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .setControllerListenerName(CONTROLLER)
                    .setMetadataLogDirectory(directory)
                    .addDirectory(directory)
                    .run();
        } catch (Exception e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static Map<String, String> config(String directory, int port, int controllerPort) {
        String clients = "PLAINTEXT://" + HOST + ":" + port;
        String controller = HOST + ":" + controllerPort;
        Map<String, String> config = new HashMap<>();
        config.put("process.roles", "broker,controller");
        config.put("node.id", Integer.toString(NODE));
        config.put("log.dirs", directory);
        config.put("listeners", clients + "," + CONTROLLER + "://" + controller);
        config.put("advertised.listeners", clients);
        config.put("controller.listener.names", CONTROLLER);
        config.put("controller.quorum.voters", NODE + "@" + controller);
        config.put("auto.create.topics.enable", "false");

        config.put(UnpackedLimit.SETTING, UnpackedLimit.BYTES);
        // One node has no replica to fall back on, so it syncs to disk before it acknowledges.
        config.put("log.flush.interval.messages", "1");
        config.put("offsets.topic.replication.factor", "1");
        config.put("transaction.state.log.replication.factor", "1");
        config.put("transaction.state.log.min.isr", "1");
        config.put("share.coordinator.state.topic.replication.factor", "1");

        // Where the learners have got to is kept however long they are away.
        config.put("offsets.retention.minutes", Integer.toString(Integer.MAX_VALUE));

        // These make it start quickly, after a crash too.
        config.put("offsets.topic.num.partitions", "1");
        config.put("transaction.state.log.num.partitions", "1");
        config.put("group.initial.rebalance.delay.ms", "0");
        config.put("broker.session.timeout.ms", "3000");
        config.put("broker.heartbeat.interval.ms", "300");

        // These keep commits quick.
        config.put("group.coordinator.append.linger.ms", "0");
        config.put("add.partitions.to.txn.retry.backoff.ms", "2");
        // A write that comes while the last commit is still ending waits for it, even on a busy machine.
        config.put("add.partitions.to.txn.retry.backoff.max.ms", "10000");

        // The operating system then sizes the sockets' buffers.
        config.put("socket.send.buffer.bytes", "-1");
        config.put("socket.receive.buffer.bytes", "-1");

        // These keep it small.
        config.put("log.cleaner.dedupe.buffer.size", Integer.toString(32 << 20));
        config.put("log.segment.bytes", Integer.toString(64 << 20));
        config.put("log.retention.bytes", Long.toString(1L << 30));
        config.put("log.retention.check.interval.ms", "15000");
        config.put("log.segment.delete.delay.ms", "15000");
        config.put("num.network.threads", "2");
        config.put("num.io.threads", "4");
        return config;
    }

    public String bootstrapServers() {
        return HOST + ":" + port;
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
