package io.gramline.streams.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Timestamps;
import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.topic.DeadLetterHeaders;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.Receipt;
import io.gramline.streams.topic.Topics;
import io.gramline.streams.v1.Replayed;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Source;
import io.gramline.v1.DeadLetter;
import io.gramline.v1.ListDeadLettersResponse;
import io.gramline.v1.ReplayDeadLettersResponse;
import io.gramline.v1.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Lists and replays dead letters. For each model, and for all together, the replays topic holds the offset before
 * which they have been replayed. It moves in the transaction that sends them, so none is sent twice.
 */
public final class DeadLetters {
    /** Keeps a page under the 4 MiB that gRPC clients take by default. */
    private static final int PAGE_BYTES = 2 << 20;

    private static final int NEWEST_OFFSETS = 10_000;
    private static final int LETTERS_PER_TRANSACTION = 10_000;
    private static final int BYTES_PER_TRANSACTION = 16 << 20;

    private final KafkaClients clients;
    private final Layout layout;
    private final Topics topics;

    public DeadLetters(KafkaClients clients, Layout layout) {
        this.clients = clients;
        this.layout = layout;
        topics = layout.topics();
    }

    /** The next page's token is the offset that it starts from. An empty model or key stands for all. */
    public ListDeadLettersResponse list(String model, String key, long from, int most) {
        ListDeadLettersResponse.Builder page = ListDeadLettersResponse.newBuilder();
        Batch batch = new Batch(most, PAGE_BYTES);
        scan(model, key, end -> from, letter -> {
            if (batch.isFull()) {
                page.setNextPageToken(Long.toString(letter.getOffset()));
                return false;
            }
            batch.add(decoded(letter));
            return true;
        });
        return page.addAllDeadLetters(batch.letters).build();
    }

    /** One page from the end of the topic, newest first. */
    public ListDeadLettersResponse newest(String model, String key, int most) {
        Batch batch = new Batch(most, PAGE_BYTES);
        scan(model, key, end -> end - NEWEST_OFFSETS, letter -> {
            while (batch.isFull()) {
                batch.dropOldest();
            }
            batch.add(letter);
            return true;
        });
        Batch page = new Batch(most, PAGE_BYTES);
        for (int i = batch.letters.size() - 1; i >= 0 && !page.isFull(); i--) {
            page.add(decoded(batch.letters.get(i)));
        }
        return ListDeadLettersResponse.newBuilder()
                .addAllDeadLetters(page.letters)
                .build();
    }

    private DeadLetter decoded(DeadLetter letter) {
        DeadLetter.Builder decoded = letter.toBuilder();
        sample(letter).ifPresent(decoded::setSample);
        return decoded.build();
    }

    public synchronized ReplayDeadLettersResponse replay(String model) {
        Receipt receipt = new Receipt();
        try (Producer<byte[], byte[]> producer = clients.transactionalProducer(topics.replays())) {
            producer.initTransactions();
            Batch batch = new Batch(LETTERS_PER_TRANSACTION, BYTES_PER_TRANSACTION);
            scan(model, "", end -> 0, letter -> {
                batch.add(letter);
                if (batch.isFull()) {
                    resend(producer, model, batch, receipt);
                }
                return true;
            });
            resend(producer, model, batch, receipt);
            return ReplayDeadLettersResponse.newBuilder()
                    .setReplayed(batch.resent)
                    .setReceipt(receipt.encode())
                    .build();
        }
    }

    private static final class Batch {
        final List<DeadLetter> letters = new ArrayList<>();
        long resent;
        private final int mostLetters;
        private final int mostBytes;
        private int bytes;

        Batch(int mostLetters, int mostBytes) {
            this.mostLetters = mostLetters;
            this.mostBytes = mostBytes;
        }

        void add(DeadLetter letter) {
            letters.add(letter);
            bytes += letter.getSerializedSize();
        }

        void dropOldest() {
            bytes -= letters.remove(0).getSerializedSize();
        }

        boolean isFull() {
            return letters.size() >= mostLetters || bytes >= mostBytes;
        }

        void clear() {
            letters.clear();
            bytes = 0;
        }
    }

    private void resend(Producer<byte[], byte[]> producer, String model, Batch batch, Receipt receipt) {
        if (batch.letters.isEmpty()) {
            return;
        }
        producer.beginTransaction();
        for (DeadLetter listed : batch.letters) {
            DeadLetter letter = asSourceRecord(listed);
            if (letter.getTruncated()) {
                continue;
            }
            if (letter.getSourceTopic().equals(topics.routed())) {
                // It comes back as the same dead letter, and so stays listed.
                var unused = producer.send(new ProducerRecord<>(
                        topics.routed(),
                        letter.getSourcePartition(),
                        null,
                        letter.getValue().toByteArray()));
                continue;
            }
            batch.resent++;
            Routed.Builder routed = route(letter);
            byte[] key = Layout.recordKey(routed.getModel(), routed.getKey());
            String topic = routed.getSource() == Source.SOURCE_JSON ? topics.samplesJson() : topics.samples();
            var unused = producer.send(
                    new ProducerRecord<>(topic, key, letter.getValue().toByteArray()), (where, failure) -> {
                        if (failure == null) {
                            receipt.add(
                                    layout.destination(key), layout.position(topic, where.partition(), where.offset()));
                        }
                    });
        }
        long before = batch.letters.get(batch.letters.size() - 1).getOffset() + 1;
        byte[] mark =
                Format.REPLAYED.write(Replayed.newBuilder().setBefore(before).build());
        var unused = producer.send(
                new ProducerRecord<>(topics.replays(), 0, markKey(model).getBytes(UTF_8), mark));
        producer.commitTransaction();
        batch.clear();
    }

    /** A routed record that a learner could not read may be readable now, after an upgrade. Only samples are replayed. */
    private DeadLetter asSourceRecord(DeadLetter letter) {
        if (!letter.getSourceTopic().equals(topics.routed())) {
            return letter;
        }
        try {
            Routed routed = Format.ROUTED.read(letter.getValue().toByteArray());
            return letter.toBuilder()
                    .setSourceTopic(routed.getSource() == Source.SOURCE_JSON ? topics.samplesJson() : topics.samples())
                    .setValue(routed.hasOriginal() ? routed.getOriginal() : routed.getSample())
                    .setTruncated(
                            routed.getTruncated() || routed.hasCommand() || routed.getSource() == Source.SOURCE_POOL)
                    .build();
        } catch (StoredFormatException e) {
            return letter;
        }
    }

    /**
     * Visits the dead letters that exist now and have not been replayed, while the visitor returns true.
     *
     * @param from gives the first offset, from the topic's end
     */
    private void scan(String model, String key, LongUnaryOperator from, Predicate<DeadLetter> visitor) {
        Map<String, Long> marks = marks();
        long replayed = Math.max(mark(marks, ""), mark(marks, model));
        try (TopicScan scan = new TopicScan(clients.consumer(), topics.deadLetters())) {
            long end = scan.end();
            scan.read(Math.max(replayed, from.applyAsLong(end)), end, record -> {
                DeadLetter letter = toLetter(record);
                boolean wanted = (model.isEmpty() || model.equals(letter.getModel()))
                        && (key.isEmpty() || key.equals(letter.getKey()))
                        && letter.getOffset() >= mark(marks, letter.getModel());
                return !wanted || visitor.test(letter);
            });
        }
    }

    private Map<String, Long> marks() {
        Map<String, Long> marks = new HashMap<>();
        try (TopicScan scan = new TopicScan(clients.consumer(), topics.replays())) {
            scan.read(0, scan.end(), record -> {
                marks.put(record.key(), Format.REPLAYED.read(record.value()).getBefore());
                return true;
            });
        }
        return marks;
    }

    private long mark(Map<String, Long> marks, String model) {
        return marks.getOrDefault(markKey(model), 0L);
    }

    /** An offset means nothing in a dead-letter topic that was made anew, so the key names this one. */
    private String markKey(String model) {
        return layout.topicIds().get(topics.deadLetters()) + "/" + model;
    }

    private static DeadLetter toLetter(ConsumerRecord<String, byte[]> record) {
        return DeadLetterHeaders.read(record.headers())
                .setOffset(record.offset())
                .setTime(Timestamps.fromMillis(record.timestamp()))
                .setValue(ByteString.copyFrom(Objects.requireNonNullElse(record.value(), new byte[0])))
                .build();
    }

    private Routed.Builder route(DeadLetter letter) {
        return SampleRecords.read(
                letter.getSourceTopic().equals(topics.samplesJson()) ? Source.SOURCE_JSON : Source.SOURCE_PROTOBUF,
                letter.getValue().toByteArray());
    }

    /** Leaves out a sample that JSON cannot hold, as one with a NaN label, since every reply must print as JSON. */
    private Optional<Sample> sample(DeadLetter letter) {
        Routed.Builder routed = route(letter);
        try {
            Sample sample = SampleRecords.parse(routed.getSample());
            JsonFormat.printer().print(sample);
            return routed.getProblem().isEmpty() && !letter.getSourceTopic().equals(topics.routed())
                    ? Optional.of(sample)
                    : Optional.empty();
        } catch (IllegalArgumentException | InvalidProtocolBufferException e) {
            return Optional.empty();
        }
    }
}
