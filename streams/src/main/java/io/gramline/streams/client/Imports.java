package io.gramline.streams.client;

import io.gramline.core.codec.ExportReader;
import io.gramline.core.codec.StoredFormatException;
import io.gramline.stored.v1.ExportHeader;
import io.gramline.stored.v1.ExportedKey;
import io.gramline.streams.RefusedException;
import io.gramline.streams.learning.Capacity;
import io.gramline.streams.learning.Footprint;
import io.gramline.streams.routing.Names;
import io.gramline.streams.snapshot.ServedModel;
import io.gramline.streams.snapshot.SnapshotReader;
import io.gramline.streams.snapshot.Waits;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.Receipt;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.KeySize;
import io.gramline.streams.v1.LearnerPiece;
import io.gramline.streams.v1.Outcome;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;

/**
 * Creates a model from an export file. The creation and all pieces go in one transaction, so the learners see all of
 * an import or none of it, whenever this process dies.
 */
public final class Imports {
    private record Contents(ExportHeader header, List<KeySize> sizes) {}

    /** An open transaction holds back all later commands, so one whose process has died must end soon. */
    private static final Duration LEAST_TIME = Duration.ofSeconds(30);

    /** What brokers allow by default. */
    private static final Duration MOST_TIME = Duration.ofMinutes(15);

    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);
    private static final long BYTES_PER_SECOND = 2 << 20;

    private final KafkaClients clients;
    private final Layout layout;
    private final CommandSender commands;
    private final SnapshotReader snapshots;
    private final Capacity capacity;

    public Imports(
            KafkaClients clients, Layout layout, CommandSender commands, SnapshotReader snapshots, Capacity capacity) {
        this.clients = clients;
        this.layout = layout;
        this.commands = commands;
        this.snapshots = snapshots;
        this.capacity = capacity;
    }

    /**
     * Returns the model's name once it is served; an empty name keeps the file's. Imports take turns, since each holds
     * a whole learner in memory.
     */
    public synchronized String run(String name, Path file) throws IOException {
        Contents contents = check(file);
        String model = name.isEmpty() ? contents.header().getModel() : name;
        Command create = CommandSender.creation(model, contents.header().getSettings(), snapshots.catalog(), capacity);
        capacity.checkImport(contents.sizes(), snapshots.catalog());

        Waits waits = snapshots.waits();
        CompletableFuture<List<Outcome>> created = waits.untilApplied(create.getRequest(), layout.partitions());
        CompletableFuture<List<Outcome>> refused = waits.untilApplied(Waits.ofPieces(create.getRequest()), 1);
        try {
            Receipt receipt = send(create, file, contents.sizes());
            CommandSender.awaitSuccess(created);
            commands.awaitServed(receipt);
            if (refused.isDone()) {
                withdraw(create);
                CommandSender.awaitSuccess(refused);
            }
            return model;
        } finally {
            created.cancel(false);
            refused.cancel(false);
        }
    }

    private void withdraw(Command create) {
        ServedModel model = snapshots.catalog().find(create.getModel());
        if (model != null && model.definition().getCreatedBy().equals(create.getRequest())) {
            commands.run(
                    CommandSender.command(create.getModel()).setDelete(true).build());
        }
    }

    /** Reads the whole file, so that a damaged one is refused before anything changes. */
    private Contents check(Path file) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            ExportReader reader = new ExportReader(in, capacity.mostLearnerBytes(snapshots.catalog()));
            List<KeySize> sizes = new ArrayList<>();
            for (ExportedKey key = reader.next(); key != null; key = reader.next()) {
                Names.checkKey(key.getKey());
                sizes.add(Footprint.of(ExportReader.model(key)));
            }
            return new Contents(reader.header(), sizes);
        } catch (ExportReader.TooLargeException e) {
            throw new RefusedException(
                    RefusedException.Code.RESOURCE_EXHAUSTED,
                    e.getMessage() + ", for which there is no room; delete some models, or raise -Xmx",
                    e);
        } catch (StoredFormatException e) {
            throw new RefusedException(RefusedException.Code.INVALID_ARGUMENT, String.valueOf(e.getMessage()), e);
        }
    }

    private Receipt send(Command create, Path file, List<KeySize> sizes) throws IOException {
        long seconds = Math.min(MOST_TIME.toSeconds(), LEAST_TIME.toSeconds() + Files.size(file) / BYTES_PER_SECOND);
        String id = layout.topics().control() + "-" + create.getRequest();
        Receipt receipt = new Receipt();
        Producer<byte[], byte[]> producer = clients.transactionalProducer(id, Duration.ofSeconds(seconds));
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            producer.initTransactions();
            producer.beginTransaction();
            try {
                var unused = commands.send(producer, create, receipt);
                ExportReader reader = new ExportReader(in);
                for (KeySize size : sizes) {
                    ExportedKey key = Objects.requireNonNull(reader.next());
                    for (LearnerPiece piece : Format.pieces(key.getKey(), key.getVersion(), key.getLearner())) {
                        Command adopt = create.toBuilder()
                                .setKey(key.getKey())
                                .setAdopt(piece.toBuilder().setSize(size))
                                .build();
                        unused = commands.send(producer, adopt, receipt);
                    }
                }
            } catch (IOException | RuntimeException e) {
                producer.abortTransaction();
                throw e;
            }
            producer.commitTransaction();
        } finally {
            // This also aborts after a commit that failed. If Kafka is away, the transaction times out.
            producer.close(CLOSE_TIMEOUT);
        }
        return receipt;
    }
}
