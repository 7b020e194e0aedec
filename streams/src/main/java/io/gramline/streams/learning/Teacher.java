package io.gramline.streams.learning;

import io.gramline.core.sample.InvalidInputException;
import io.gramline.streams.RefusedException;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.v1.Routed;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Sample;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a learner in memory its new samples and commands, and deals with those that it refuses. */
final class Teacher {
    /** What became of a sample. */
    enum Result {
        LEARNT,
        REFUSED,
        /** The learner failed halfway, so it cannot be trusted, and must be restored without the sample. */
        BROKEN
    }

    private static final Logger LOG = LoggerFactory.getLogger(Teacher.class);

    private final Admissions admissions;
    private final VersionCommands commands;
    private final Rejections rejections;

    Teacher(Admissions admissions, VersionCommands commands, Rejections rejections) {
        this.admissions = admissions;
        this.commands = commands;
        this.rejections = rejections;
    }

    /** Dead-letters a sample that is not learnt. The log is the caller's to keep. */
    Result teach(LiveKey key, Routed routed, Sample sample) {
        try {
            key.replay.learn(sample, (layout, row) -> admissions.admitWidth(key.state, layout, row));
            key.changed = true;
            return Result.LEARNT;
        } catch (InvalidInputException | RefusedException e) {
            rejections.rejectTaken(key.state, routed, SampleRecords.reason(e));
            return Result.REFUSED;
        } catch (KafkaException e) {
            throw e;
        } catch (RuntimeException e) {
            LOG.error("The learner of {} failed on a sample, and is restored without it", key.state, e);
            rejections.rejectTaken(key.state, routed, "the learner failed on this sample: " + SampleRecords.reason(e));
            return Result.BROKEN;
        }
    }

    /** Moves a learner along its log while there is time. Returns false if it is broken. */
    boolean drain(LiveKey key, TimeSlice slice) {
        Replay replay = key.replay;
        if (!replay.runTo(key.state.head().getSettled(), slice)) {
            return true;
        }
        while (!key.isCaughtUp() && key.learner().isReady()) {
            Routed entry = replay.peek();
            if (entry == null) {
                replay.step();
            } else if (!entry.hasCommand()) {
                Result result = teach(key, entry, SampleRecords.parse(entry.getSample()));
                if (result != Result.LEARNT) {
                    key.state.log().remove(replay.cursor());
                }
                if (result == Result.BROKEN) {
                    return false;
                }
                replay.step();
            } else if (entry.getCommand().hasConfigure()) {
                configure(key, entry.getCommand().getConfigure());
                replay.step();
            } else if (!commands.run(key, entry.getCommand(), slice)) {
                return true;
            }
            if (slice.isOver()) {
                return true;
            }
        }
        return true;
    }

    /** A key that cannot take the settings keeps its own, and its status says why. */
    private void configure(LiveKey key, ModelSettings settings) {
        KeyState state = key.state;
        String problem = "";
        try {
            admissions.admitBudget(state, Footprint.budget(settings));
            key.changed |= key.replay.configure(settings);
        } catch (InvalidInputException | RefusedException e) {
            problem = SampleRecords.reason(e);
            state.log().remove(key.replay.cursor());
            admissions.setBudget(state, key.learner().settings().budget());
        }
        if (!problem.equals(state.head().getSettingsProblem())) {
            state.save(state.head().toBuilder().setSettingsProblem(problem));
        }
    }
}
