package io.gramline.streams.learning;

import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.Routed;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.apache.kafka.streams.processor.api.ProcessorContext;

/** One learner partition, from the opening of its store to its close. Used by one stream thread. */
final class LearnerPartition {
    /** With no input for this long, no label can be waiting upstream, and expiry follows the wall clock. */
    private static final long IDLE_MS = 5000;

    /** Input older than this has waited for more than a commit or two. */
    private static final long BEHIND_MS = 250;

    private static final Duration LONGEST_REST = Duration.ofMillis(300);
    private static final long EXPIRY_PAUSE_MS = 100;
    /** Housekeeping does this much a tick, and twice what has arrived, so it keeps up with any rate. */
    private static final int HOUSEKEEPING = 500;

    private final LongSupplier clock;
    private final PartitionStore store;
    private final Trainer trainer;
    private final Intake intake;
    private final ModelCommands commands;
    private final int partitions;
    private long restUntilNanos = System.nanoTime();
    private int sinceTick;
    private int sinceExpiry;
    private long lastArrivalMs;
    private long lastInputMs;
    private long lastExpiryMs;

    LearnerPartition(ProcessorContext<Address, byte[]> context, LearnerSetup setup) {
        clock = context::currentSystemTimeMs;
        partitions = setup.layout().partitions();
        store = new PartitionStore(context.getStateStore(LearnerProcessor.STORE));
        Outbox outbox = new Outbox(context, setup.layout());
        Publisher publisher = new Publisher(store, outbox, clock);
        trainer = new Trainer(store, outbox, publisher, setup, clock);
        intake = new Intake(store, trainer, publisher, outbox, setup, clock);
        commands = new ModelCommands(store, trainer, publisher, outbox);
    }

    void accept(byte[] entry) {
        Routed routed = Format.ROUTED.read(entry);
        if (!store.advance(routed.getOrigin())) {
            return;
        }
        trainer.moved();
        sinceTick++;
        lastArrivalMs = routed.getArrivedMs();
        if (routed.hasCommand()) {
            commands.apply(routed);
        } else {
            intake.accept(routed, entry);
        }
    }

    /**
     * Kafka Streams processes one record between ticks that are slow. So while input is behind, a partition rests
     * after each tick, for long enough that all of them together leave half of the thread to the input. Samples then
     * gather in the logs, and a key is loaded and published once for many of them.
     */
    void tick() {
        long start = System.nanoTime();
        long now = clock.getAsLong();
        boolean behind = (sinceTick > 0 || now - lastInputMs < BEHIND_MS) && now - lastArrivalMs > BEHIND_MS;
        if (behind && start - restUntilNanos < 0) {
            return;
        }
        work(now);
        long end = System.nanoTime();
        restUntilNanos = end + Math.min(LONGEST_REST.toNanos(), (end - start) * (2L * partitions - 1));
    }

    private void work(long now) {
        if (sinceTick > 0 || lastInputMs == 0) {
            lastInputMs = now;
        }
        sinceExpiry += sinceTick;
        if (now >= lastExpiryMs + EXPIRY_PAUSE_MS) {
            // While behind, time is that of the input: a label that Kafka got in time is never too late.
            intake.expire(now - lastInputMs >= IDLE_MS ? now : Math.min(now, lastArrivalMs), quota(sinceExpiry));
            lastExpiryMs = now;
            sinceExpiry = 0;
        }
        trainer.tick();
        store.trash().sweep(quota(sinceTick));
        sinceTick = 0;
    }

    private static int quota(int arrived) {
        return HOUSEKEEPING + 2 * arrived;
    }

    void close() {
        trainer.close();
    }
}
