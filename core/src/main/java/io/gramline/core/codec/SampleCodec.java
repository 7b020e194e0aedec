package io.gramline.core.codec;

import com.google.protobuf.ListValue;
import com.google.protobuf.Value;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Limits;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.sample.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The API's samples and rows, with the checks that need no model. Each throws {@link InvalidInputException}. */
public final class SampleCodec {
    private SampleCodec() {}

    public static Sample toSample(io.gramline.v1.Sample message) {
        return new Sample(toRow(message), toLabel(message.getLabel()));
    }

    public static Row toRow(io.gramline.v1.Sample message) {
        return toRow(
                message.getFeaturesCount() == 0 ? Map.of() : message.getFeaturesMap(),
                message.getVectorCount(),
                message::getVector);
    }

    public static Row toRow(io.gramline.v1.Row message) {
        return toRow(
                message.getFeaturesCount() == 0 ? Map.of() : message.getFeaturesMap(),
                message.getVectorCount(),
                message::getVector);
    }

    private static Row toRow(Map<String, Value> features, int width, IntToDoubleFunction vector) {
        if (features.isEmpty() == (width == 0)) {
            throw new InvalidInputException(
                    width == 0
                            ? "there are no features; give `features` or `vector`"
                            : "give `features` or `vector`, not both");
        }
        Limits.check("features", features.size() + width, Limits.FEATURES);
        if (width == 0) {
            return named(features);
        }
        double[] numbers = new double[width];
        for (int i = 0; i < width; i++) {
            numbers[i] = vector.applyAsDouble(i);
            if (Double.isInfinite(numbers[i])) {
                throw new InvalidInputException("value " + i + " of the vector is infinite; expected a finite number");
            }
        }
        return Row.positional(numbers, null);
    }

    private static Row named(Map<String, Value> features) {
        List<String> names = new ArrayList<>(features.size());
        double[] numbers = new double[features.size()];
        @Nullable String[] texts = null;
        for (Map.Entry<String, Value> feature : features.entrySet()) {
            Value value = feature.getValue();
            Limits.check("characters in a feature's name", feature.getKey().length(), Limits.NAME_LENGTH);
            numbers[names.size()] = switch (value.getKindCase()) {
                case NUMBER_VALUE -> value.getNumberValue();
                case BOOL_VALUE -> value.getBoolValue() ? 1 : 0;
                case STRING_VALUE, NULL_VALUE, KIND_NOT_SET -> Double.NaN;
                case LIST_VALUE, STRUCT_VALUE ->
                    throw new InvalidInputException("feature " + InvalidInputException.quote(feature.getKey())
                            + " is a list or an object; expected a number, a boolean, text or null");
            };
            if (value.hasStringValue()) {
                texts = texts == null ? new String[numbers.length] : texts;
                texts[names.size()] = value.getStringValue();
            }
            names.add(feature.getKey());
        }
        return Row.named(names, numbers, texts);
    }

    public static Label toLabel(Value label) {
        return switch (label.getKindCase()) {
            case NUMBER_VALUE -> Label.of(label.getNumberValue());
            case STRING_VALUE -> Label.of(label.getStringValue());
            case BOOL_VALUE -> Label.of(Boolean.toString(label.getBoolValue()));
            case LIST_VALUE ->
                Label.of(label.getListValue().getValuesList().stream()
                        .mapToDouble(SampleCodec::listedNumber)
                        .toArray());
            case NULL_VALUE, KIND_NOT_SET ->
                throw new InvalidInputException(
                        "there is no label; expected a number, a list of numbers or a class name");
            case STRUCT_VALUE ->
                throw new InvalidInputException(
                        "the label is an object; expected a number, a list of numbers or a class name");
        };
    }

    private static double listedNumber(Value value) {
        return value.hasNumberValue()
                ? value.getNumberValue()
                : (value.hasStringValue() ? Spelling.number(value.getStringValue()) : OptionalDouble.empty())
                        .orElseThrow(() -> new InvalidInputException("a label that is a list must hold only numbers"));
    }

    static Value toValue(Label label, boolean isClass) {
        if (isClass || label.numbers().length == 1) {
            return toValue(isClass ? label.className() : label.numbers()[0]);
        }
        ListValue.Builder list = ListValue.newBuilder();
        Arrays.stream(label.numbers()).forEach(number -> list.addValues(toValue(number)));
        return Value.newBuilder().setListValue(list).build();
    }

    static Value toValue(Object numberOrText) {
        return numberOrText instanceof Double number
                ? Value.newBuilder().setNumberValue(number).build()
                : Value.newBuilder().setStringValue(numberOrText.toString()).build();
    }
}
