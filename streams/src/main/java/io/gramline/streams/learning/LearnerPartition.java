package io.gramline.streams.learning;

import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.topic.CommitPace;
import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.Routed;
import java.util.function.LongSupplier;
import org.apache.kafka.streams.processor.api.ProcessorContext;

/** One learner partition, from the opening of its store to its close. Used by one stream thread. */
final class LearnerPartition {
    /** Input older than this has waited for more than a commit or two. */
    private static final long BEHIND_MS = 250;

    private static final int CATCH_UP_RECORDS = 2000;
    private static final int CATCH_UP_RECORDS_PER_KEY = 16;
    private static final long CATCH_UP_MS = 1000;

    private static final long EXPIRY_PAUSE_MS = 100;
    /** Housekeeping does this much a tick, and twice what has arrived, so it keeps up with any rate. */
    private static final int HOUSEKEEPING = 500;

    private final LongSupplier clock;
    private final PartitionStore store;
    private final CommitPace pace;
    private final Trainer trainer;
    private final Admissions admissions;
    private final Intake intake;
    private final ModelCommands commands;
    private final Outbox outbox;
    private final Gaps gaps;
    private final InputClock inputClock;
    private final int number;
    private final StatusReport status;
    private boolean hasNewInput;
    private int sinceTick;
    private int sinceExpiry;
    private long lastArrivalMs;
    private long lastInputMs;
    private long lastExpiryMs;
    private long lastTickMs;

    LearnerPartition(ProcessorContext<Address, byte[]> context, LearnerSetup setup) {
        clock = context::currentSystemTimeMs;
        store = new PartitionStore(context.getStateStore(LearnerProcessor.STORE));
        pace = CommitPace.join(context);
        outbox = new Outbox(context, setup.layout(), pace);
        Publisher publisher = new Publisher(store, outbox, clock);
        admissions = new Admissions(store, setup);
        trainer = new Trainer(store, admissions, outbox, publisher, setup, clock);
        intake = new Intake(store, admissions, trainer, publisher, outbox, setup, clock);
        commands = new ModelCommands(store, admissions, trainer, publisher, outbox, setup.catalog());
        gaps = setup.gaps();
        inputClock = new InputClock(clock.getAsLong());
        number = context.taskId().partition();
        status = new StatusReport(store, outbox);
    }

    void accept(byte[] entry) {
        Routed routed;
        try {
            routed = Format.ROUTED.read(entry);
        } catch (StoredFormatException e) {
            outbox.deadLetterUnreadable(entry, SampleRecords.reason(e));
            return;
        }
        if (routed.getStride() > 0) {
            long reached = store.reached(routed.getOrigin());
            if (reached < routed.getOrigin().getOffset() - routed.getStride()) {
                gaps.found(number, routed, reached);
            }
        }
        if (!store.advance(routed.getOrigin())) {
            return;
        }
        trainer.moved();
        sinceTick++;
        hasNewInput = true;
        lastArrivalMs = routed.getArrivedMs();
        inputClock.read(routed, clock.getAsLong());
        pace.worked(clock.getAsLong() - lastArrivalMs);
        if (routed.hasCommand()) {
            commands.apply(routed);
        } else {
            intake.accept(routed, entry);
        }
    }

    /**
     * Between slow ticks, Kafka Streams processes hardly any records. So while input is behind, ticks wait for a
     * batch of it. Samples then gather in the logs, and a key is loaded and published once for many of them.
     */
    void tick() {
        long now = clock.getAsLong();
        if (hasNewInput || lastInputMs == 0) {
            hasNewInput = false;
            lastInputMs = now;
        }
        boolean behind = lastArrivalMs > 0 && lastInputMs - lastArrivalMs > BEHIND_MS && now - lastInputMs < BEHIND_MS;
        int batch = Math.max(
                CATCH_UP_RECORDS, CATCH_UP_RECORDS_PER_KEY * store.keys().size());
        if (behind && sinceTick < batch && now < lastTickMs + CATCH_UP_MS) {
            return;
        }
        lastTickMs = now;
        store.closePages();
        sinceExpiry += sinceTick;
        if (now >= lastExpiryMs + EXPIRY_PAUSE_MS) {
            intake.expire(inputClock.time(now), quota(sinceExpiry));
            lastExpiryMs = now;
            sinceExpiry = 0;
        }
        long waitedMs = trainer.tick();
        if (waitedMs > 0) {
            pace.worked(waitedMs);
        }
        status.publishIfDue(now);
        store.trash().sweep(quota(sinceTick));
        sinceTick = 0;
    }

    private static int quota(int arrived) {
        return HOUSEKEEPING + 2 * arrived;
    }

    void close() {
        trainer.close();
        admissions.close();
    }
}
