package io.gramline.streams.routing;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Source;
import io.gramline.v1.Sample;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the records of the samples topics. */
public final class SampleRecords {
    /** On a row that Predict remembers: the answer that it gave. */
    public static final String SERVED_HEADER = "gramline-served";

    /** A row, its label and the JSON of both must fit in one record of 1 MiB. */
    public static final int MAX_BYTES = 192 << 10;

    /** What a dead letter can hold of a record. */
    private static final int KEPT_BYTES = 960 << 10;

    private static final int MODEL_TAG = Sample.MODEL_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
    private static final int KEY_TAG = Sample.KEY_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
    private static final int REASON_LENGTH = 1000;

    private SampleRecords() {}

    /** Finds a record's model and key. One that cannot be read gets a problem, and no model. */
    public static Routed.Builder read(Source source, byte @Nullable [] value) {
        ByteString bytes = value == null ? ByteString.EMPTY : UnsafeByteOperations.unsafeWrap(value);
        Routed.Builder routed = Routed.newBuilder().setSource(source);
        try {
            if (bytes.isEmpty()) {
                throw new InvalidInputException("the record is empty");
            }
            checkSize(bytes.size());
            if (source == Source.SOURCE_JSON) {
                routed.setOriginal(bytes).setSample(fromJson(bytes));
                checkSize(routed.getSample().size());
            } else {
                routed.setSample(bytes);
            }
            address(routed);
            return routed;
        } catch (InvalidInputException e) {
            return Routed.newBuilder()
                    .setSource(source)
                    .setProblem(reason(e))
                    .setOriginal(bytes.substring(0, Math.min(bytes.size(), KEPT_BYTES)))
                    .setTruncated(bytes.size() > KEPT_BYTES);
        }
    }

    public static Sample parse(ByteString bytes) {
        try {
            return Sample.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw notProtobuf(bytes);
        }
    }

    public static void checkSize(int bytes) {
        if (bytes > MAX_BYTES) {
            throw new InvalidInputException("a sample may take " + MAX_BYTES + " bytes; this takes " + bytes);
        }
    }

    /** A message can quote the record, so it is cut to a length that suits a header. */
    public static String reason(Exception refusal) {
        String message = String.valueOf(refusal.getMessage());
        return message.length() <= REASON_LENGTH ? message : message.substring(0, REASON_LENGTH) + "...";
    }

    private static ByteString fromJson(ByteString bytes) {
        try {
            Sample.Builder sample = Sample.newBuilder();
            JsonMessages.merge(bytes, sample);
            return sample.build().toByteString();
        } catch (IOException e) {
            throw new InvalidInputException("the record is not the JSON of a sample: " + e.getMessage());
        }
    }

    /** Skips the features, which only the learner needs. */
    private static void address(Routed.Builder routed) {
        try {
            CodedInputStream in = routed.getSample().newCodedInput();
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                switch (tag) {
                    case MODEL_TAG -> routed.setModel(in.readStringRequireUtf8());
                    case KEY_TAG -> routed.setKey(in.readStringRequireUtf8());
                    default -> in.skipField(tag);
                }
            }
        } catch (IOException e) {
            throw notProtobuf(routed.getSample());
        }
        Names.check(routed.getModel(), routed.getKey());
    }

    private static InvalidInputException notProtobuf(ByteString bytes) {
        return new InvalidInputException("the record is not a protobuf gramline.v1.Sample"
                + (bytes.byteAt(0) == '{' ? "; JSON goes to the samples-json topic" : ""));
    }
}
