package io.gramline.streams.client;

import com.google.protobuf.ByteString;
import io.gramline.core.codec.ExportWriter;
import io.gramline.stored.v1.ExportHeader;
import io.gramline.stored.v1.ExportedKey;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.LearnerPiece;
import io.gramline.streams.v1.Outcome;
import io.gramline.v1.ModelSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** Writes whole learners to an export file, from the pieces that the learner partitions send. */
public final class Exports {
    private final KafkaClients clients;
    private final Layout layout;
    private final CommandSender commands;

    public Exports(KafkaClients clients, Layout layout, CommandSender commands) {
        this.clients = clients;
        this.layout = layout;
        this.commands = commands;
    }

    /** Runs an export command, and writes the served version of each key that it reaches. Exports take turns, to bound their memory. */
    public synchronized void export(Command command, ModelSettings settings, OutputStream out) throws IOException {
        ExportHeader header = ExportHeader.newBuilder()
                .setModel(command.getModel())
                .setSettings(settings)
                .build();
        try (TopicScan scan = new TopicScan(clients.consumer(), layout.topics().exports())) {
            long from = scan.end();
            int keys = commands.run(command).stream().mapToInt(Outcome::getKeys).sum();
            Assembly assembly = new Assembly(new ExportWriter(out, header), keys);
            if (keys > 0) {
                scan.read(
                        from,
                        Long.MAX_VALUE,
                        record -> !command.getRequest().equals(record.key())
                                || assembly.add(Format.PIECE.read(record.value())));
            }
            assembly.writer.finish();
        }
    }

    /** Joins pieces, which come interleaved from several partitions. */
    private static final class Assembly {
        private final ExportWriter writer;
        private final Map<String, ByteString> partial = new HashMap<>();
        private int missing;

        Assembly(ExportWriter writer, int keys) {
            this.writer = writer;
            missing = keys;
        }

        /** Returns whether more is to come. */
        boolean add(LearnerPiece piece) {
            ByteString learner = partial.merge(piece.getKey(), piece.getData(), ByteString::concat);
            if (piece.getIndex() < piece.getPieces() - 1) {
                return true;
            }
            partial.remove(piece.getKey());
            try {
                if (!learner.isEmpty()) {
                    writer.add(ExportedKey.newBuilder()
                            .setKey(piece.getKey())
                            .setVersion(piece.getVersion())
                            .setLearner(learner)
                            .build());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return --missing > 0;
        }
    }
}
