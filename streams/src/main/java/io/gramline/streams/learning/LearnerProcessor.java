package io.gramline.streams.learning;

import io.gramline.streams.topic.Topics;
import java.time.Duration;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.errors.TaskCorruptedException;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs a learner partition. Kafka Streams closes and initialises it after any failure, and nothing survives that. */
public final class LearnerProcessor implements Processor<Integer, byte[], Address, byte[]> {
    public static final String STORE = Topics.STORE;

    private static final Duration TICK = Duration.ofMillis(10);

    private final LearnerSetup setup;
    private @Nullable LearnerPartition partition;
    private @Nullable Cancellable ticks;

    public LearnerProcessor(LearnerSetup setup) {
        this.setup = setup;
    }

    @Override
    public void init(ProcessorContext<Address, byte[]> context) {
        close();
        LearnerPartition opened = new LearnerPartition(context, setup);
        partition = opened;
        ticks = context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, now -> tick(opened));
    }

    /** A failed write must end the thread here too; see {@code FailStop}. */
    private static void tick(LearnerPartition partition) {
        try {
            partition.tick();
        } catch (TaskCorruptedException e) {
            throw new StreamsException("a write failed", e);
        }
    }

    @Override
    public void process(Record<Integer, byte[]> record) {
        if (partition == null) {
            throw new IllegalStateException("the processor is closed");
        }
        partition.accept(record.value() == null ? new byte[0] : record.value());
    }

    @Override
    public void close() {
        if (ticks != null) {
            ticks.cancel();
            ticks = null;
        }
        if (partition != null) {
            partition.close();
            partition = null;
        }
    }
}
