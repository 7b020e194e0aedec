package io.gramline.streams.learning;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import io.gramline.streams.RefusedException;
import io.gramline.streams.topic.CommitPace;
import io.gramline.streams.topic.DeadLetterHeaders;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.Receipt;
import io.gramline.streams.topic.SnapshotKey;
import io.gramline.streams.topic.Topics;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.LearnerPiece;
import io.gramline.streams.v1.Mark;
import io.gramline.streams.v1.Outcome;
import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Source;
import io.gramline.v1.DeadLetter;
import io.gramline.v1.ScoredSample;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Every record that leaves a learner partition. All are part of the transaction that holds its state. */
final class Outbox {
    private static final JsonFormat.Printer JSON =
            JsonFormat.printer().alwaysPrintFieldsWithNoPresence().omittingInsignificantWhitespace();

    private final ProcessorContext<Address, byte[]> context;
    private final Layout layout;
    private final Topics topics;
    private final int partition;
    private final CommitPace pace;
    private final Receipt pooled = new Receipt();
    private long deadLetters;

    Outbox(ProcessorContext<Address, byte[]> context, Layout layout, CommitPace pace) {
        this.pace = pace;
        this.context = context;
        this.layout = layout;
        topics = layout.topics();
        partition = context.taskId().partition();
    }

    void snapshot(SnapshotKey key, byte @Nullable [] value) {
        context.forward(record(new Address(topics.snapshots(), partition, ByteString.copyFromUtf8(key.text())), value));
    }

    void succeeded(Command command) {
        outcome(command, Outcome.newBuilder());
    }

    void refused(Command command, RefusedException refusal) {
        outcome(
                command,
                Outcome.newBuilder().setCode(refusal.code().name()).setMessage(String.valueOf(refusal.getMessage())));
    }

    void outcome(Command command, Outcome.Builder outcome) {
        snapshot(
                new SnapshotKey(SnapshotKey.Kind.OUTCOME, "", ""),
                Format.OUTCOME.write(outcome.setRequest(command.getRequest()).build()));
    }

    /** A joined sample goes back as its label: the row stays remembered. */
    void deadLetter(Routed routed, String reason) {
        Routed cause = routed.hasLabel() ? routed.getLabel() : routed;
        DeadLetter letter = DeadLetter.newBuilder()
                .setReason(reason)
                .setModel(cause.getModel())
                .setKey(cause.getKey())
                .setSourceTopic(cause.getSource() == Source.SOURCE_JSON ? topics.samplesJson() : topics.samples())
                .setSourcePartition(cause.getOrigin().getPartition())
                .setSourceOffset(cause.getOrigin().getOffset())
                .setTruncated(cause.getTruncated())
                .build();
        ByteString bytes = cause.hasOriginal() ? cause.getOriginal() : cause.getSample();
        deadLetter(letter, bytes.toByteArray());
    }

    /** For the routed record that is being processed. */
    void deadLetterUnreadable(byte[] routed, String reason) {
        int kept = Math.min(routed.length, Format.LARGEST_VALUE_BYTES);
        deadLetter(
                DeadLetter.newBuilder()
                        .setReason(reason)
                        .setSourceTopic(topics.routed())
                        .setSourcePartition(partition)
                        .setSourceOffset(context.recordMetadata().orElseThrow().offset())
                        .setTruncated(kept < routed.length)
                        .build(),
                Arrays.copyOf(routed, kept));
    }

    private void deadLetter(DeadLetter letter, byte[] value) {
        Address address = new Address(topics.deadLetters(), 0, recordKey(letter.getModel(), letter.getKey()));
        context.forward(record(address, value).withHeaders(DeadLetterHeaders.write(letter)));
        deadLetters++;
    }

    long deadLetters() {
        return deadLetters;
    }

    void scored(ScoredSample scored) {
        String json;
        try {
            json = JSON.print(scored);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException(e);
        }
        context.forward(record(keyed(topics.predictions(), scored.getModel(), scored.getKey()), scored.toByteArray()));
        context.forward(
                record(keyed(topics.predictionsJson(), scored.getModel(), scored.getKey()), json.getBytes(UTF_8)));
    }

    /** Copies a key's sample to the learner of its model's empty key, which may be in another partition. */
    void pool(Routed routed) {
        int destination = layout.destination(routed.getModel(), "");
        Position origin = Position.newBuilder()
                .setPartition(partition)
                .setOffset(context.recordMetadata().orElseThrow().offset())
                .build();
        Routed copy = Routed.newBuilder()
                .setSource(Source.SOURCE_POOL)
                .setOrigin(origin)
                .setArrivedMs(routed.getArrivedMs())
                .setModel(routed.getModel())
                .setSample(routed.getSample())
                .build();
        context.forward(record(new Address(topics.routed(), destination, null), Format.ROUTED.write(copy)));
        pooled.add(destination, origin);
    }

    List<Mark> pooled() {
        return pooled.marks();
    }

    void export(Command command, LearnerPiece piece) {
        context.forward(record(
                new Address(topics.exports(), 0, ByteString.copyFromUtf8(command.getRequest())),
                Format.PIECE.write(piece)));
    }

    private static Address keyed(String topic, String model, String key) {
        return new Address(topic, null, recordKey(model, key));
    }

    private static ByteString recordKey(String model, String key) {
        return ByteString.copyFrom(Layout.recordKey(model, key));
    }

    private Record<Address, byte[]> record(Address address, byte @Nullable [] value) {
        pace.wrote();
        return new Record<>(address, value, context.currentSystemTimeMs());
    }
}
