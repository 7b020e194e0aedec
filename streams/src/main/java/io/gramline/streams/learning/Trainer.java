package io.gramline.streams.learning;

import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.snapshot.Served;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.v1.Routed;
import io.gramline.v1.Sample;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shares a stream thread's time between the keys of a partition.
 *
 * <p>Every sample goes into its key's log. A learner that is in memory, caught up and not waiting for tuning learns it
 * at once; any other gets to it in a later tick. A key then moves through three queues, each served in turn: learning,
 * publishing its model, publishing its uncertainty. Nothing here blocks, so the thread goes on committing.
 */
final class Trainer {
    private static final Logger LOG = LoggerFactory.getLogger(Trainer.class);
    private static final Duration SLICE = Duration.ofMillis(20);
    private static final Duration REFINING_SLICE = Duration.ofMillis(4);
    private static final long PUBLISH_PAUSE_MS = 40;

    private final PartitionStore store;
    private final LiveKeys live;
    private final Publisher publisher;
    private final ProgressReport progress;
    private final Teacher teacher;
    private final LongSupplier clock;
    private final Set<KeyState> toLearn = new LinkedHashSet<>();
    private final Set<KeyState> toPublish = new LinkedHashSet<>();
    private final Set<KeyState> toRefine = new LinkedHashSet<>();
    private final Map<KeyState, String> failures = new HashMap<>();
    /** Whether no further learner fits in memory during this tick. */
    private boolean crowded;

    Trainer(
            PartitionStore store,
            Admissions admissions,
            Outbox outbox,
            Publisher publisher,
            LearnerSetup setup,
            LongSupplier clock) {
        this.store = store;
        this.publisher = publisher;
        this.clock = clock;
        live = new LiveKeys(setup.cacheBytesPerPartition(), setup.tuning());
        progress = new ProgressReport(store, outbox);
        teacher = new Teacher(
                admissions,
                new VersionCommands(admissions, publisher, outbox, setup.tuning()),
                new Rejections(store, outbox));
        for (KeyState key : store.keys()) {
            String damage = key.damage();
            if (damage != null) {
                LOG.error("Learning has stopped for {}: {}", key, damage);
                stop(key, damage);
                continue;
            }
            if (key.log().next() > key.head().getSettled() || Publisher.hasStaleUncertainty(key)) {
                toLearn.add(key);
            }
            // The tally may have changed since it was last published.
            if (key.tally().hasCounts()) {
                toPublish.add(key);
            }
        }
    }

    /** Takes a labelled sample, and returns false if it was refused at once. */
    boolean take(KeyState key, Routed routed, byte[] entry, Sample sample) {
        LiveKey ready = live.use(key);
        if (ready == null || !ready.isCaughtUp() || !ready.learner().isReady()) {
            enqueue(key, entry);
            return true;
        }
        toPublish.add(key);
        long start = System.nanoTime();
        Teacher.Result result = teacher.teach(ready, routed, sample);
        if (result != Teacher.Result.LEARNT) {
            if (result == Teacher.Result.BROKEN) {
                restore(key);
            }
            return false;
        }
        ready.spentLearning(System.nanoTime() - start);
        key.log().append(entry);
        ready.replay.step();
        return true;
    }

    void enqueue(KeyState key, byte[] entry) {
        key.log().append(entry);
        if (!failures.containsKey(key)) {
            toLearn.add(key);
        }
    }

    void tallied(KeyState key) {
        toPublish.add(key);
        if (key.head().getSettled() == 0 && !failures.containsKey(key)) {
            // A key that has only been scored still has its settings to apply.
            toLearn.add(key);
        }
    }

    void moved() {
        progress.moved();
    }

    @Nullable
    String failure(KeyState key) {
        return failures.get(key);
    }

    /** What this partition last published for a key, if still in memory. A key with no version yet is hurried. */
    @Nullable
    Served served(KeyState key) {
        if (key.head().getVersionsCount() == 0
                && key.log().next() > Math.max(1, key.head().getSettled())
                && !failures.containsKey(key)) {
            store.savePositions();
            guard(key, () -> {
                learn(key, TimeSlice.of(SLICE));
                publish(key);
            });
        }
        LiveKey held = live.get(key);
        return held == null ? null : held.served;
    }

    void forget(KeyState key) {
        toLearn.remove(key);
        toPublish.remove(key);
        toRefine.remove(key);
        failures.remove(key);
        progress.giveUp(key);
        live.drop(key);
    }

    /** Returns for how long samples have waited if there was more to do than time to do it in, and otherwise 0. */
    long tick() {
        TimeSlice whole = TimeSlice.of(SLICE);
        store.savePositions();
        progress.note(
                clock.getAsLong(),
                () -> Stream.concat(toLearn.stream(), toPublish.stream())
                        .filter(key -> !failures.containsKey(key))
                        .iterator());
        TimeSlice learning = TimeSlice.of(SLICE);
        serve(toLearn, learning, key -> learn(key, learning));
        serve(toPublish, TimeSlice.of(SLICE), this::publishIfDue);
        progress.publishIfReached();
        serve(toRefine, TimeSlice.of(REFINING_SLICE), this::refineIfDue);
        makeRoom();
        crowded = false;
        return whole.isOver() ? progress.waited(clock.getAsLong()) : 0;
    }

    /** Gives each key a turn while there is time. A turn returns whether the key is done with that queue. */
    private void serve(Set<KeyState> queue, TimeSlice slice, Predicate<KeyState> turn) {
        for (KeyState key : List.copyOf(queue)) {
            guard(key, () -> {
                if (queue.contains(key) && turn.test(key)) {
                    queue.remove(key);
                }
            });
            if (slice.isOver()) {
                return;
            }
        }
    }

    private boolean learn(KeyState key, TimeSlice slice) {
        LiveKey held = live.use(key);
        if (held == null) {
            crowded = crowded || !makeRoom();
            if (crowded) {
                return false;
            }
            held = live.load(key);
        }
        // To the back of the queue, so that a long backlog starves no other key.
        toLearn.remove(key);
        toLearn.add(key);
        long from = held.replay.cursor();
        long start = System.nanoTime();
        if (!teacher.drain(held, slice)) {
            restore(key);
            return false;
        }
        if (held.replay.cursor() > from || held.isCaughtUp()) {
            held.spentLearning(System.nanoTime() - start);
            live.reweigh(held);
            if (!held.isInFlux() || key.head().getVersionsCount() == 0) {
                toPublish.add(key);
            }
        }
        return held.isCaughtUp();
    }

    private void restore(KeyState key) {
        live.drop(key);
        toLearn.add(key);
    }

    private boolean publishIfDue(KeyState key) {
        LiveKey held = live.get(key);
        if (!publisher.hasBandwidth() || (held != null && clock.getAsLong() < held.publishedMs + PUBLISH_PAUSE_MS)) {
            return false;
        }
        return publish(key);
    }

    private boolean publish(KeyState key) {
        LiveKey held = live.get(key);
        if (held != null && held.replay.isRebuilding()) {
            return false;
        }
        if (held != null && held.revisit == null) {
            publisher.settle(held);
            held.checkpointIfDue();
            live.reweigh(held);
            if (Publisher.hasStaleUncertainty(key)) {
                toRefine.add(key);
            }
        }
        publisher.status(key, failures.getOrDefault(key, ""));
        progress.published(key);
        return true;
    }

    private boolean refineIfDue(KeyState key) {
        LiveKey held = live.get(key);
        if (held == null || !publisher.hasBandwidth() || clock.getAsLong() < held.uncertaintyDueMs) {
            return held == null;
        }
        if (held.replay.cursor() < key.head().getSettled() || held.replay.isRebuilding() || held.isInFlux()) {
            return false;
        }
        refine(held);
        return true;
    }

    private void refine(LiveKey key) {
        if (Publisher.hasStaleUncertainty(key.state)) {
            publisher.uncertainty(key, key.learner(), key.state.head().getVersion());
        }
    }

    /** Evicts learners that have nothing to do, and returns whether another one fits. */
    private boolean makeRoom() {
        while (live.isFull()) {
            LiveKey victim = live.victim(key -> !toLearn.contains(key) && !toPublish.contains(key));
            if (victim == null) {
                return false;
            }
            guard(victim.state, () -> {
                refine(victim);
                victim.checkpointForEviction();
            });
            live.drop(victim.state);
        }
        return true;
    }

    /** One key's failure stops only that key. Its state stays as it is, and its samples go on into its log. */
    private void guard(KeyState key, Runnable work) {
        try {
            work.run();
        } catch (KafkaException e) {
            throw e;
        } catch (RuntimeException e) {
            LOG.error("Learning has stopped for {}", key, e);
            stop(key, SampleRecords.reason(e));
        }
    }

    private void stop(KeyState key, String reason) {
        forget(key);
        failures.put(key, reason);
        toPublish.add(key);
    }

    void close() {
        live.close();
    }
}
