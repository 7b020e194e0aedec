package io.gramline.streams.client;

import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.Receipt;
import io.gramline.v1.Sample;
import io.gramline.v1.ScoredSample;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes to the samples topic, keyed by model and key so that each key's samples keep their order. Its calls block
 * while the producer's buffer is full.
 */
public final class SampleWriter {
    private final Producer<byte[], byte[]> producer;
    private final Layout layout;
    private final String topic;

    public SampleWriter(Producer<byte[], byte[]> producer, Layout layout) {
        this.producer = producer;
        this.layout = layout;
        topic = layout.topics().samples();
    }

    /** Completes with a receipt once Kafka has every sample. After a failure, Kafka may have some. */
    public CompletableFuture<Receipt> write(List<Sample> samples) {
        return send(samples, List.of());
    }

    /** Writes rows together with the answers that they got, so that the learner keeps them and scores none again. */
    public CompletableFuture<Receipt> remember(List<Sample> rows, List<ScoredSample> answers) {
        return send(rows, answers);
    }

    private CompletableFuture<Receipt> send(List<Sample> samples, List<ScoredSample> answers) {
        Receipt receipt = new Receipt();
        CompletableFuture<Receipt> written = new CompletableFuture<>();
        AtomicInteger outstanding = new AtomicInteger(samples.size());
        if (samples.isEmpty()) {
            written.complete(receipt);
        }
        for (int i = 0; i < samples.size() && !written.isDone(); i++) {
            Sample sample = samples.get(i);
            byte[] key = Layout.recordKey(sample.getModel(), sample.getKey());
            int destination = layout.destination(key);
            ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, key, sample.toByteArray());
            if (!answers.isEmpty()) {
                record.headers().add(SampleRecords.SERVED_HEADER, answers.get(i).toByteArray());
            }
            var unused = producer.send(record, (where, failure) -> {
                if (failure != null) {
                    written.completeExceptionally(Futures.kafkaFailed(failure));
                    return;
                }
                receipt.add(destination, layout.position(topic, where.partition(), where.offset()));
                if (outstanding.decrementAndGet() == 0) {
                    written.complete(receipt);
                }
            });
        }
        return written;
    }
}
