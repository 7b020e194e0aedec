package io.gramline.streams.learning;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.gramline.core.codec.LearnerCodec;
import io.gramline.core.learner.Learner;
import io.gramline.streams.RefusedException;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.KeptVersion;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Carries out the commands that wait in a key's log: pin, unpin, roll back, export and import. */
final class VersionCommands {
    private final Admissions admissions;
    private final Publisher publisher;
    private final Outbox outbox;
    private final Executor tuning;

    VersionCommands(Admissions admissions, Publisher publisher, Outbox outbox, Executor tuning) {
        this.admissions = admissions;
        this.publisher = publisher;
        this.outbox = outbox;
        this.tuning = tuning;
    }

    /** Runs the command at the key's cursor and removes it from the log, or returns false if it needs more time. */
    boolean run(LiveKey key, Command command, TimeSlice slice) {
        KeyState state = key.state;
        if (key.revisit == null) {
            publisher.settle(key);
        }
        long version = versionNeeded(state, command);
        Learner learner = key.learner();
        if (version != 0) {
            Optional<KeptVersion> kept = state.version(version);
            if (kept.isEmpty()) {
                consume(key);
                outbox.refused(command, notKept(state, version));
                return true;
            }
            if (key.revisit == null) {
                key.revisit = new Replay(state, state.segmentFor(kept.get().getSequence()), tuning);
            }
            if (!key.revisit.runTo(kept.get().getSequence(), slice)) {
                return false;
            }
            learner = key.revisit.learner();
        }
        consume(key);
        try {
            if (command.hasPin() || command.hasRollBack()) {
                admissions.admitVersion(state, learner.settings().budget());
            }
        } catch (RefusedException e) {
            key.endRevisit();
            outbox.refused(command, e);
            return true;
        }
        switch (command.getActionCase()) {
            case PIN -> pin(key, learner, version, version);
            case UNPIN -> pin(key, learner, 0, state.head().getVersion());
            case ROLL_BACK -> {
                key.revisit = null;
                resume(key, learner, 0);
            }
            case ADOPT -> {
                Learner imported =
                        LearnerCodec.read(state.takeStaged(command.getAdopt().getPieces()), tuning);
                admissions.setBudget(state, imported.settings().budget());
                resume(key, imported, command.getAdopt().getVersion());
            }
            case EXPORT -> export(state, command, learner);
            default -> throw new IllegalStateException("the log holds a command from a newer release");
        }
        key.endRevisit();
        if (command.hasPin() || command.hasUnpin() || command.hasRollBack()) {
            publisher.status(state, "");
            outbox.succeeded(command);
        }
        return true;
    }

    private static long versionNeeded(KeyState state, Command command) {
        return switch (command.getActionCase()) {
            case PIN -> command.getPin();
            case ROLL_BACK -> command.getRollBack();
            case EXPORT -> state.head().getPinned();
            default -> 0;
        };
    }

    private static void consume(LiveKey key) {
        key.state.log().remove(key.replay.cursor());
        key.replay.step();
        key.state.save(key.state.head().toBuilder().setSettled(key.replay.cursor()));
    }

    private void pin(LiveKey key, Learner learner, long pinned, long served) {
        key.state.save(key.state.head().toBuilder().setPinned(pinned));
        if (learner.samplesLearned() > 0) {
            publisher.serve(key, learner, served);
        }
    }

    /** The log does not lead to this learner, so it gets a checkpoint at once. */
    private void resume(LiveKey key, Learner learner, long leastVersion) {
        key.replay.replace(learner);
        key.checkpoint();
        key.state.save(key.state.head().toBuilder()
                .setPinned(0)
                .setVersion(Math.max(key.state.head().getVersion(), leastVersion - 1)));
        key.changed = true;
        key.uncertaintySamples = 0;
        publisher.settle(key);
    }

    private void export(KeyState state, Command command, Learner learner) {
        ByteString bytes = learner.samplesLearned() == 0
                ? ByteString.EMPTY
                : UnsafeByteOperations.unsafeWrap(LearnerCodec.write(learner));
        Format.pieces(state.key(), state.head().getPublishedModel().getVersion(), bytes)
                .forEach(piece -> outbox.export(command, piece));
    }

    private static RefusedException notKept(KeyState state, long version) {
        return new RefusedException(
                RefusedException.Code.NOT_FOUND,
                RefusedException.describe(state.model(), state.key()) + " does not keep version " + version
                        + "; it keeps "
                        + state.head().getVersionsList().stream()
                                .map(kept -> kept.getInfo().getVersion())
                                .toList());
    }
}
