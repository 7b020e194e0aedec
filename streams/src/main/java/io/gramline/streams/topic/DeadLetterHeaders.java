package io.gramline.streams.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gramline.v1.DeadLetter;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** The headers of a dead letter, all UTF-8 text. */
public final class DeadLetterHeaders {
    private static final String REASON = "gramline-reason";
    private static final String MODEL = "gramline-model";
    private static final String KEY = "gramline-key";
    private static final String TOPIC = "gramline-source-topic";
    private static final String PARTITION = "gramline-source-partition";
    private static final String OFFSET = "gramline-source-offset";
    private static final String TRUNCATED = "gramline-truncated";

    private DeadLetterHeaders() {}

    public static Headers write(DeadLetter letter) {
        Headers headers = new RecordHeaders()
                .add(REASON, letter.getReason().getBytes(UTF_8))
                .add(MODEL, letter.getModel().getBytes(UTF_8))
                .add(KEY, letter.getKey().getBytes(UTF_8))
                .add(TOPIC, letter.getSourceTopic().getBytes(UTF_8))
                .add(PARTITION, Integer.toString(letter.getSourcePartition()).getBytes(UTF_8))
                .add(OFFSET, Long.toString(letter.getSourceOffset()).getBytes(UTF_8));
        return letter.getTruncated() ? headers.add(TRUNCATED, "true".getBytes(UTF_8)) : headers;
    }

    public static DeadLetter.Builder read(Headers headers) {
        return DeadLetter.newBuilder()
                .setReason(text(headers, REASON, ""))
                .setModel(text(headers, MODEL, ""))
                .setKey(text(headers, KEY, ""))
                .setSourceTopic(text(headers, TOPIC, ""))
                .setSourcePartition(Integer.parseInt(text(headers, PARTITION, "0")))
                .setSourceOffset(Long.parseLong(text(headers, OFFSET, "0")))
                .setTruncated(Boolean.parseBoolean(text(headers, TRUNCATED, "false")));
    }

    private static String text(Headers headers, String name, String absent) {
        Header header = headers.lastHeader(name);
        return header == null ? absent : new String(header.value(), UTF_8);
    }
}
