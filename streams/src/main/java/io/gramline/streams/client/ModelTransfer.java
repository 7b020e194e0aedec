package io.gramline.streams.client;

import com.google.protobuf.ByteString;
import io.gramline.core.codec.ExportReader;
import io.gramline.core.codec.ExportWriter;
import io.gramline.core.codec.StoredFormatException;
import io.gramline.stored.v1.ExportHeader;
import io.gramline.stored.v1.ExportedKey;
import io.gramline.streams.RefusedException;
import io.gramline.streams.routing.Names;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.ModelOptions;
import io.gramline.streams.topic.Receipt;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.LearnerPiece;
import io.gramline.streams.v1.Outcome;
import io.gramline.v1.ModelSettings;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Moves whole learners between the learner partitions and an export file, in pieces that fit a record. */
public final class ModelTransfer {
    private record Sent(List<Integer> destinations, Future<RecordMetadata> record) {}

    private final KafkaClients clients;
    private final Layout layout;
    private final CommandSender commands;

    public ModelTransfer(KafkaClients clients, Layout layout, CommandSender commands) {
        this.clients = clients;
        this.layout = layout;
        this.commands = commands;
    }

    /** Runs an export command, and writes the served version of each key that it reaches. */
    public void export(Command command, ModelSettings settings, OutputStream out) throws IOException {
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

    /** Reads a whole export file, so that a damaged one is refused before anything changes. */
    public static ExportHeader check(Path file) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            ExportReader reader = new ExportReader(in);
            ModelOptions.check(reader.header().getSettings());
            for (ExportedKey key = reader.next(); key != null; key = reader.next()) {
                Names.checkKey(key.getKey());
                ExportReader.model(key);
            }
            return reader.header();
        } catch (StoredFormatException e) {
            throw new RefusedException(RefusedException.Code.INVALID_ARGUMENT, String.valueOf(e.getMessage()), e);
        }
    }

    /** Gives a model the learners of a file, and returns once they are served. */
    public void adopt(String model, Path file) throws IOException {
        List<Sent> sent = new ArrayList<>();
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            ExportReader reader = new ExportReader(in);
            for (ExportedKey key = reader.next(); key != null; key = reader.next()) {
                for (LearnerPiece piece : Format.pieces(key.getKey(), key.getVersion(), key.getLearner())) {
                    Command command = CommandSender.command(model)
                            .setKey(key.getKey())
                            .setAdopt(piece)
                            .build();
                    sent.add(new Sent(layout.destinations(command), commands.send(command)));
                }
            }
        }
        Receipt receipt = new Receipt();
        sent.forEach(piece -> commands.addTo(receipt, piece.destinations(), piece.record()));
        commands.awaitServed(receipt);
    }
}
