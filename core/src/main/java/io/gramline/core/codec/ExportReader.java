package io.gramline.core.codec;

import com.google.protobuf.BytesValue;
import com.google.protobuf.InvalidProtocolBufferException;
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
    private static final String NOT_WHOLE = "the file is not a whole Gramline export";

    private final InputStream in;
    private final ExportHeader header;
    private long keys;

    public ExportReader(InputStream in) throws IOException {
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
            sealed = BytesValue.parseDelimitedFrom(in);
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw new StoredFormatException(NOT_WHOLE, e);
        }
        if (sealed == null) {
            throw new StoredFormatException(NOT_WHOLE);
        }
        return Envelope.open(
                ExportWriter.KIND, ExportWriter.VERSION, sealed.getValue().toByteArray(), ExportPart.parser());
    }
}
