package io.gramline.streams;

import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.errors.TaskCorruptedException;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/**
 * Ends the stream thread when a task is corrupted, so that a new thread aborts the transaction and reads on from the
 * last commit. Kafka Streams would revive the task in place, which can commit half of a record's writes with those of
 * other tasks, and can skip input that it had buffered.
 */
final class FailStop<K, V, L, W> implements Processor<K, V, L, W> {
    private final Processor<K, V, L, W> processor;
    private boolean initialised;

    FailStop(Processor<K, V, L, W> processor) {
        this.processor = processor;
    }

    @Override
    public void init(ProcessorContext<L, W> context) {
        if (initialised) {
            throw new StreamsException("the task was revived after a failure");
        }
        initialised = true;
        processor.init(context);
    }

    @Override
    public void process(Record<K, V> record) {
        try {
            processor.process(record);
        } catch (TaskCorruptedException e) {
            throw new StreamsException("a write failed", e);
        }
    }

    @Override
    public void close() {
        processor.close();
    }
}
