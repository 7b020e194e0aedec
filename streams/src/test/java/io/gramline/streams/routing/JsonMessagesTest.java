package io.gramline.streams.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.Value;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.Row;
import io.gramline.v1.Sample;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonMessagesTest {
    private static <B extends Message.Builder> B read(String json, B builder) throws IOException {
        JsonMessages.merge(ByteString.copyFromUtf8(json), builder);
        return builder;
    }

    @Provide
    Arbitrary<Sample> samples() {
        Arbitrary<String> texts = Arbitraries.of(
                        "a", "B", "7", " ", "\"", "\\", "\n", "\0", "ø", "語", "\uD83C\uDF27", "<")
                .list()
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
        Arbitrary<Double> numbers = Arbitraries.longs()
                .map(Double::longBitsToDouble)
                .filter(number -> Double.isFinite(number) && number != 0)
                .edgeCases(edges -> edges.add(0.0, 17.0, 1e15));
        Arbitrary<Value> plain = Arbitraries.oneOf(
                numbers.map(Values::of),
                texts.map(Values::of),
                Arbitraries.of(Values.of(true), Values.of(false), Values.ofNull()));
        Arbitrary<Value> values = Arbitraries.oneOf(
                plain,
                plain.list().ofMaxSize(3).map(Values::of),
                plain.map(inner -> Values.of(Structs.of("x", inner))));
        return Combinators.combine(
                        texts.list().ofSize(3),
                        Arbitraries.maps(texts, values).ofMaxSize(4),
                        Arbitraries.oneOf(numbers, Arbitraries.of(Double.NaN, Double.NEGATIVE_INFINITY))
                                .list()
                                .ofMaxSize(4),
                        values)
                .as((names, features, vector, label) -> Sample.newBuilder()
                        .setModel(names.get(0))
                        .setKey(names.get(1))
                        .setId(names.get(2))
                        .putAllFeatures(features)
                        .addAllVector(vector)
                        .setLabel(label)
                        .build());
    }

    @Property(tries = 500, seed = "1")
    void readsWhatProtobufPrints(@ForAll("samples") Sample sample, @ForAll boolean asciiOnly) throws IOException {
        Row row = Row.newBuilder()
                .setId(sample.getId())
                .putAllFeatures(sample.getFeaturesMap())
                .addAllVector(sample.getVectorList())
                .build();
        for (Message message : List.of(
                sample,
                LearnRequest.newBuilder().addSamples(sample).addSamples(sample).build(),
                PredictRequest.newBuilder()
                        .setModel(sample.getModel())
                        .addRows(row)
                        .setInterval(0.9)
                        .build())) {
            String json = JsonFormat.printer().print(message);

            assertThat(read(asciiOnly ? escaped(json) : json, message.newBuilderForType())
                            .build())
                    .isEqualTo(message);
        }
    }

    private static String escaped(String json) {
        return json.chars()
                .mapToObj(unit -> unit < 128 ? Character.toString(unit) : "\\u%04x".formatted(unit))
                .collect(Collectors.joining());
    }

    @Test
    void knowsEveryFieldOfASampleAndARow() throws IOException {
        for (FieldDescriptor field : Sample.getDescriptor().getFields()) {
            assertThat(read("{\"" + field.getJsonName() + "\": null}", Sample.newBuilder())
                            .clearLabel()
                            .build())
                    .isEqualTo(Sample.getDefaultInstance());
        }
        for (FieldDescriptor field : Row.getDescriptor().getFields()) {
            assertThat(read("{\"rows\": [{\"" + field.getJsonName() + "\": null}]}", PredictRequest.newBuilder())
                            .getRowsList())
                    .containsExactly(Row.getDefaultInstance());
        }
    }

    @Test
    void takesAMissingValueAsPythonAndJavaScriptWriteIt() throws IOException {
        Sample.Builder sample =
                read("{\"vector\": [1, NaN, null, \"2.5\"], \"features\": {\"a\": NaN}}", Sample.newBuilder());

        assertThat(sample.getVectorList()).containsExactly(1.0, Double.NaN, Double.NaN, 2.5);
        assertThat(sample.getFeaturesOrThrow("a").getNumberValue()).isNaN();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"samples": [{"lable": 1}]}         | lable
            {"samples": [{"features": [1, 2]}]} | a list goes in `vector`
            {"samples": [{"vector": [1, "x"]}]} | must be a list of numbers
            {"samples": [{"vector": [[1]]}]}    | must be a list of numbers
            {"samples": [{"model": {}}]}        | `model` must be text
            {"samples": [[1, 2]]}               | must be an object
            {"samples": [{"vector": [1,         | end-of-input
            {"samples": [                       | ends too early
            {"sample": []}                      | sample
            {"samples": []} {"samples": []}     | one at a time
            []                                  | must be an object
            """)
    void namesTheFault(String json, String fault) {
        assertThatIOException()
                .isThrownBy(() -> read(json, LearnRequest.newBuilder()))
                .withMessageContaining(fault);
    }
}
