package io.gramline.streams.learning;

import io.gramline.streams.RefusedException;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.snapshot.Waits;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.ModelState;
import io.gramline.streams.v1.Outcome;
import io.gramline.streams.v1.Routed;
import io.gramline.v1.ModelSettings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the commands of the control topic to one partition. Those that need a learner go into their key's log, behind
 * the samples that came first.
 */
final class ModelCommands {
    private final PartitionStore store;
    private final Admissions admissions;
    private final Trainer trainer;
    private final Publisher publisher;
    private final Outbox outbox;
    private final Catalog catalog;

    ModelCommands(
            PartitionStore store,
            Admissions admissions,
            Trainer trainer,
            Publisher publisher,
            Outbox outbox,
            Catalog catalog) {
        this.catalog = catalog;
        this.store = store;
        this.admissions = admissions;
        this.trainer = trainer;
        this.publisher = publisher;
        this.outbox = outbox;
    }

    void apply(Routed routed) {
        store.savePositions();
        Command command = routed.getCommand();
        try {
            if (!command.hasDelete() || command.hasKey()) {
                store.checkReadable(command.getModel());
            }
            switch (command.getActionCase()) {
                case CREATE -> create(routed);
                case CONFIGURE -> update(routed);
                case DELETE -> delete(command);
                case PIN, UNPIN, ROLL_BACK -> enqueue(learningKey(command), routed);
                case EXPORT -> export(routed);
                case ADOPT -> adopt(routed);
                case ACTION_NOT_SET ->
                    throw new RefusedException(
                            RefusedException.Code.FAILED_PRECONDITION,
                            "a learner does not know this command: upgrade the learners first");
            }
        } catch (RefusedException e) {
            outbox.refused(command, e);
        }
    }

    /**
     * Only an earlier command makes this one fail, so all partitions agree. Where a sample has just created the model,
     * it takes the settings as a change.
     */
    private void create(Routed routed) {
        ModelState model = store.model(routed.getModel());
        if (!model.getDeleted() && model.getRevision() > 0) {
            throw RefusedException.modelExists(routed.getModel());
        }
        configure(
                routed,
                routed.getCommand().getCreate(),
                model.toBuilder().setCreatedBy(routed.getCommand().getRequest()));
    }

    private void update(Routed routed) {
        Command command = routed.getCommand();
        ModelState model = store.model(routed.getModel());
        if (command.hasRevision() && command.getRevision() != model.getRevision()) {
            throw new RefusedException(
                    RefusedException.Code.ABORTED,
                    "model '" + routed.getModel() + "' was changed meanwhile; try again");
        }
        configure(routed, command.getConfigure(), model.toBuilder());
    }

    private void configure(Routed routed, ModelSettings settings, ModelState.Builder model) {
        String name = routed.getModel();
        admissions.admitCommand(name, settings);
        publisher.define(
                name,
                model.setDeleted(false)
                        .setSettings(settings)
                        .setRevision(model.getRevision() + 1)
                        .build());
        Routed entry = routed.toBuilder()
                .setCommand(Command.newBuilder().setConfigure(settings))
                .build();
        store.keys(name).stream().filter(key -> key.damage() == null).forEach(key -> enqueue(key, entry));
        outbox.succeeded(routed.getCommand());
    }

    private void delete(Command command) {
        for (KeyState key : addressed(command)) {
            trainer.forget(key);
            admissions.release(key);
            publisher.withdraw(key);
            store.deleteKey(key, Math.max(key.head().getVersion(), catalog.latestVersion(key.model(), key.key())));
        }
        if (!command.hasKey()) {
            admissions.release(command.getModel());
            long floor = store.model(command.getModel()).getVersionFloor();
            publisher.define(
                    command.getModel(),
                    ModelState.newBuilder()
                            .setDeleted(true)
                            .setVersionFloor(floor)
                            .build());
        }
        outbox.succeeded(command);
    }

    private void export(Routed routed) {
        List<KeyState> keys = addressed(routed.getCommand());
        keys.forEach(this::checkLearning);
        keys.forEach(key -> enqueue(key, routed));
        outbox.outcome(routed.getCommand(), Outcome.newBuilder().setKeys(keys.size()));
    }

    /** Pieces are answered only when refused, and under a request of their own, since the creation has its answer. */
    private void adopt(Routed routed) {
        Command command = routed.getCommand();
        ModelState model = store.model(command.getModel());
        KeyState key = store.key(command.getModel(), command.getKey());
        if (command.getAdopt().getIndex() == 0) {
            try {
                key = admit(command, model, key);
            } catch (RefusedException e) {
                outbox.refused(
                        command.toBuilder()
                                .setRequest(Waits.ofPieces(command.getRequest()))
                                .build(),
                        e);
                return;
            }
        } else if (key == null || !isImporting(command, model) || key.head().getImportedSamples() == 0) {
            return;
        }
        key.stage(command.getAdopt());
        if (command.getAdopt().getIndex() == command.getAdopt().getPieces() - 1) {
            Routed.Builder entry = routed.toBuilder();
            entry.getCommandBuilder().getAdoptBuilder().clearData();
            enqueue(key, entry.build());
        }
    }

    private KeyState admit(Command piece, ModelState model, @Nullable KeyState existing) {
        if (!isImporting(piece, model)) {
            throw new RefusedException(
                    RefusedException.Code.ABORTED,
                    "model '" + piece.getModel() + "' was deleted or replaced during its import");
        }
        KeyState key = existing;
        if (key == null) {
            admissions.checkNewKey();
            key = store.createKey(piece.getModel(), piece.getKey());
            admissions.created(key);
        }
        admissions.admitImport(key, piece.getAdopt().getSize());
        return key;
    }

    private static boolean isImporting(Command piece, ModelState model) {
        return !model.getDeleted() && model.getCreatedBy().equals(piece.getRequest());
    }

    private List<KeyState> addressed(Command command) {
        return command.hasKey()
                ? Stream.ofNullable(store.key(command.getModel(), command.getKey()))
                        .toList()
                : store.keys(command.getModel());
    }

    private KeyState learningKey(Command command) {
        KeyState key = store.key(command.getModel(), command.getKey());
        if (key == null) {
            throw RefusedException.noSamples(command.getModel(), command.getKey());
        }
        checkLearning(key);
        return key;
    }

    private void checkLearning(KeyState key) {
        String failure = trainer.failure(key);
        if (failure != null) {
            throw new RefusedException(
                    RefusedException.Code.FAILED_PRECONDITION,
                    RefusedException.describe(key.model(), key.key()) + " has stopped learning: " + failure);
        }
    }

    private void enqueue(KeyState key, Routed entry) {
        trainer.enqueue(key, Format.ROUTED.write(entry));
    }
}
