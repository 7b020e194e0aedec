package io.gramline.streams.routing;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.gramline.core.sample.Limits;
import io.gramline.v1.Row;
import io.gramline.v1.Sample;
import java.io.IOException;
import java.io.StringWriter;

/** Reads protobuf's JSON mapping: samples and rows with {@link SampleJson}, and all else with protobuf's own parser. */
public final class JsonMessages {
    /** Python writes a missing value as a bare NaN. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .build())
            .build();

    private JsonMessages() {}

    /** The exception's message says what is wrong with the text. */
    public static void merge(ByteString json, Message.Builder message) throws IOException {
        if (!json.isValidUtf8()) {
            throw new IOException("it is not UTF-8 text");
        }
        try (JsonParser in = JSON.createParser(json.newInput())) {
            in.nextToken();
            if (message instanceof Sample.Builder sample) {
                SampleJson.merge(in, sample);
            } else {
                mergeRequest(in, message);
            }
            if (in.nextToken() != null) {
                throw new IOException("more follows the first JSON object; send one at a time");
            }
        } catch (JsonEOFException e) {
            throw new IOException("it ends too early", e);
        } catch (JsonProcessingException e) {
            throw new IOException(e.getOriginalMessage(), e);
        }
    }

    private static void mergeRequest(JsonParser in, Message.Builder request) throws IOException {
        SampleJson.expect(in, JsonToken.START_OBJECT, "it must be an object");
        StringWriter rest = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(rest)) {
            out.writeStartObject();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                FieldDescriptor field = request.getDescriptorForType().findFieldByName(name);
                if (in.nextToken() == JsonToken.START_ARRAY && field != null && listsSamplesOrRows(field)) {
                    mergeList(in, field, request.clearField(field));
                } else {
                    out.writeFieldName(name);
                    out.copyCurrentStructure(in);
                }
            }
            out.writeEndObject();
        }
        JsonFormat.parser().merge(rest.toString(), request);
    }

    private static boolean listsSamplesOrRows(FieldDescriptor field) {
        Descriptor type =
                field.isRepeated() && field.getType() == FieldDescriptor.Type.MESSAGE ? field.getMessageType() : null;
        return Sample.getDescriptor().equals(type) || Row.getDescriptor().equals(type);
    }

    private static void mergeList(JsonParser in, FieldDescriptor field, Message.Builder request) throws IOException {
        boolean rows = field.getMessageType().equals(Row.getDescriptor());
        while (in.nextToken() != JsonToken.END_ARRAY) {
            request.addRepeatedField(
                    field,
                    rows
                            ? SampleJson.row(in)
                            : SampleJson.merge(in, Sample.newBuilder()).build());
        }
    }
}
