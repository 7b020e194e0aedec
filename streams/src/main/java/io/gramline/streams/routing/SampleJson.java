package io.gramline.streams.routing;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.protobuf.ListValue;
import com.google.protobuf.NullValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Spelling;
import io.gramline.v1.Row;
import io.gramline.v1.Sample;
import java.io.IOException;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;

/**
 * Reads a sample or a row from the parser's current token on. Protobuf's own parser builds a tree and works by
 * reflection, which took half of a learner's thread.
 */
final class SampleJson {
    private SampleJson() {}

    static Sample.Builder merge(JsonParser in, Sample.Builder sample) throws IOException {
        expect(in, JsonToken.START_OBJECT, "a sample must be an object");
        for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
            in.nextToken();
            switch (field) {
                case "model" -> sample.setModel(text(in));
                case "key" -> sample.setKey(text(in));
                case "id" -> sample.setId(text(in));
                case "features" -> features(in, sample.clearFeatures()::putFeatures);
                case "vector" -> vector(in, sample.clearVector()::addVector);
                case "label" -> sample.setLabel(value(in));
                default -> throw unknown(field, "a sample has model, key, id, features, vector and label");
            }
        }
        return sample;
    }

    static Row row(JsonParser in) throws IOException {
        expect(in, JsonToken.START_OBJECT, "a row must be an object, with `features` or `vector`");
        Row.Builder row = Row.newBuilder();
        for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
            in.nextToken();
            switch (field) {
                case "id" -> row.setId(text(in));
                case "features" -> features(in, row.clearFeatures()::putFeatures);
                case "vector" -> vector(in, row.clearVector()::addVector);
                default -> throw unknown(field, "a row has features, vector and id");
            }
        }
        return row.build();
    }

    private static String text(JsonParser in) throws IOException {
        if (in.currentToken().isStructStart()) {
            throw new IOException("`" + in.currentName() + "` must be text");
        }
        return in.getValueAsString("");
    }

    private static void features(JsonParser in, BiConsumer<String, Value> features) throws IOException {
        if (!in.hasToken(JsonToken.VALUE_NULL)) {
            expect(
                    in,
                    JsonToken.START_OBJECT,
                    "`features` must be an object of names and values; a list goes in `vector`");
            entries(in, features);
        }
    }

    private static void entries(JsonParser in, BiConsumer<String, Value> entries) throws IOException {
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            entries.accept(name, value(in));
        }
    }

    private static void vector(JsonParser in, DoubleConsumer vector) throws IOException {
        if (!in.hasToken(JsonToken.VALUE_NULL)) {
            expect(in, JsonToken.START_ARRAY, "`vector` must be a list of numbers");
            while (in.nextToken() != JsonToken.END_ARRAY) {
                vector.accept(number(in));
            }
        }
    }

    private static double number(JsonParser in) throws IOException {
        if (in.currentToken().isNumeric()) {
            return in.getDoubleValue();
        }
        String text = in.getText();
        OptionalDouble spelt =
                in.hasToken(JsonToken.VALUE_NULL) ? OptionalDouble.of(Double.NaN) : Spelling.number(text);
        return spelt.orElseThrow(() ->
                new IOException("`vector` must be a list of numbers, but has " + InvalidInputException.quote(text)));
    }

    private static Value value(JsonParser in) throws IOException {
        Value.Builder value = Value.newBuilder();
        switch (in.currentToken()) {
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> value.setNumberValue(in.getDoubleValue());
            case VALUE_STRING -> value.setStringValue(in.getText());
            case VALUE_TRUE, VALUE_FALSE -> value.setBoolValue(in.getBooleanValue());
            case START_ARRAY -> {
                ListValue.Builder list = ListValue.newBuilder();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    list.addValues(value(in));
                }
                value.setListValue(list);
            }
            case START_OBJECT -> {
                Struct.Builder object = Struct.newBuilder();
                entries(in, object::putFields);
                value.setStructValue(object);
            }
            default -> value.setNullValue(NullValue.NULL_VALUE);
        }
        return value.build();
    }

    static void expect(JsonParser in, JsonToken token, String otherwise) throws IOException {
        if (!in.hasToken(token)) {
            throw new IOException(otherwise);
        }
    }

    private static IOException unknown(String field, String known) {
        return new IOException("there is no field " + InvalidInputException.quote(field) + "; " + known);
    }
}
