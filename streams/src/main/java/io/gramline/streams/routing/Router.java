package io.gramline.streams.routing;

import com.google.protobuf.ByteString;
import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.topic.CommitPace;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Source;
import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keys each source record by its learner partition. It stores nothing and sends even unreadable records on, so every
 * effect of a record happens at a learner, which can tell a repeat by its position.
 */
public final class Router extends ContextualProcessor<byte[], byte[], Integer, byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    private final Layout layout;
    private final String controlTopic;
    private final String jsonTopic;
    private @Nullable CommitPace pace;

    /** By kind of source and learner partition, the offset last sent there, or -1. A task has one partition of each source. */
    private final long[][] lastSent;

    public Router(Layout layout) {
        this.layout = layout;
        controlTopic = layout.topics().control();
        jsonTopic = layout.topics().samplesJson();
        lastSent = new long[Source.SOURCE_CONTROL_VALUE + 1][layout.partitions()];
    }

    @Override
    public void init(ProcessorContext<Integer, byte[]> context) {
        super.init(context);
        pace = CommitPace.join(context);
        Arrays.stream(lastSent).forEach(offsets -> Arrays.fill(offsets, -1));
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Objects.requireNonNull(pace).worked(context().currentSystemTimeMs() - record.timestamp());
        RecordMetadata source = context().recordMetadata().orElseThrow();
        if (source.topic().equals(controlTopic)) {
            routeCommand(record, source);
            return;
        }
        Routed.Builder routed = SampleRecords.read(
                source.topic().equals(jsonTopic) ? Source.SOURCE_JSON : Source.SOURCE_PROTOBUF, record.value());
        Header served = record.headers().lastHeader(SampleRecords.SERVED_HEADER);
        if (served != null
                && served.value() != null
                && served.value().length <= SampleRecords.MAX_BYTES
                && routed.getProblem().isEmpty()) {
            routed.setServed(ByteString.copyFrom(served.value()));
        }
        forward(layout.destination(routed.getModel(), routed.getKey()), routed, record, source);
    }

    private void routeCommand(Record<byte[], byte[]> record, RecordMetadata source) {
        Command command;
        try {
            command = Format.COMMAND.read(Objects.requireNonNullElse(record.value(), new byte[0]));
        } catch (StoredFormatException e) {
            LOG.error("Skipped offset {} of {}: {}", source.offset(), source.topic(), e.getMessage());
            return;
        }
        Routed.Builder routed = Routed.newBuilder()
                .setSource(Source.SOURCE_CONTROL)
                .setModel(command.getModel())
                .setKey(command.getKey())
                .setCommand(command);
        for (int destination : layout.destinations(command)) {
            forward(destination, routed, record, source);
        }
    }

    private void forward(int destination, Routed.Builder routed, Record<?, ?> record, RecordMetadata source) {
        long[] sent = lastSent[routed.getSourceValue()];
        long previous = sent[destination];
        sent[destination] = source.offset();
        routed.setStride(previous < 0 ? 0 : Math.max(0, source.offset() - previous))
                .setOrigin(layout.position(source.topic(), source.partition(), source.offset()))
                .setArrivedMs(record.timestamp());
        context().forward(new Record<>(destination, Format.ROUTED.write(routed.build()), record.timestamp()));
    }
}
