package io.gramline.core.codec;

import com.google.protobuf.BytesValue;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import io.gramline.core.learner.Learner;
import io.gramline.core.model.Model;
import io.gramline.stored.v1.ExportHeader;
import io.gramline.stored.v1.ExportPart;
import io.gramline.stored.v1.ExportedKey;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads an export file, one key at a time. A newer, damaged or cut file throws {@link StoredFormatException}. */
public final class ExportReader {
    /** A key's learner is larger than the reader was told to take. */
    public static final class TooLargeException extends IOException {
        private static final long serialVersionUID = 1;

        private TooLargeException(int mostBytes) {
            super("the file holds a learner of more than " + (mostBytes >> 20) + " MiB");
        }
    }

    private static final String NOT_WHOLE = "the file is not a whole Gramline export";

    private final InputStream in;
    private final int mostBytes;
    private final ExportHeader header;
    private long keys;

    public ExportReader(InputStream in) throws IOException {
        this(in, Integer.MAX_VALUE);
    }

    /** Holds no more than about so many bytes of the file in memory for one key. */
    public ExportReader(InputStream in, int mostBytes) throws IOException {
        this.mostBytes = mostBytes;
        this.in = in;
        ExportPart first = readPart();
        if (!first.hasHeader()) {
            throw new StoredFormatException(NOT_WHOLE);
        }
        header = first.getHeader();
    }

    /** The model of each key, for predicting in process. A model without keys is under the empty key. */
    public static Map<String, Model> models(InputStream in) throws IOException {
        ExportReader reader = new ExportReader(in);
        Map<String, Model> models = new TreeMap<>();
        for (ExportedKey key = reader.next(); key != null; key = reader.next()) {
            models.put(key.getKey(), model(key));
        }
        return models;
    }

    public static Model model(ExportedKey key) {
        // Nothing is learnt here, so a round of tuning that was under way need not run.
        try (Learner learner = LearnerCodec.read(key.getLearner().toByteArray(), round -> {})) {
            return learner.model();
        }
    }

    public ExportHeader header() {
        return header;
    }

    /** Null after the last key. */
    public @Nullable ExportedKey next() throws IOException {
        ExportPart part = readPart();
        if (part.hasKey()) {
            keys++;
            return part.getKey();
        }
        if (!part.hasEnd() || part.getEnd() != keys) {
            throw new StoredFormatException(NOT_WHOLE);
        }
        return null;
    }

    private ExportPart readPart() throws IOException {
        BytesValue sealed;
        try {
            sealed = BytesValue.parseFrom(Envelope.withoutCopies(UnsafeByteOperations.unsafeWrap(readDelimited())));
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw new StoredFormatException(NOT_WHOLE, e);
        }
        return Envelope.open(ExportWriter.KIND, ExportWriter.VERSION, sealed.getValue(), ExportPart.parser());
    }

    /** A file that ends before the limit is cut short, or no export at all, whatever length it claims. */
    private byte[] readDelimited() throws IOException {
        int first = in.read();
        int length = first < 0 ? -1 : CodedInputStream.readRawVarint32(first, in);
        byte[] bytes = in.readNBytes(Math.max(0, Math.min(length, mostBytes)));
        if (bytes.length == mostBytes && length > mostBytes) {
            throw new TooLargeException(mostBytes);
        }
        if (bytes.length != length) {
            throw new StoredFormatException(NOT_WHOLE);
        }
        return bytes;
    }
}
