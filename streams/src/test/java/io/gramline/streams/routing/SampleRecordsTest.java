package io.gramline.streams.routing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Source;
import io.gramline.v1.Sample;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SampleRecordsTest {
    private static final String JSON =
            "{\"model\": \"demand\", \"key\": \"Tromsø\", \"id\": 17, \"features\": {\"temp\": 21.5}, \"label\": [1, 2]}";

    private static Routed.Builder json(String text) {
        return SampleRecords.read(Source.SOURCE_JSON, text.getBytes(UTF_8));
    }

    @Test
    void findsTheModelAndKeyInEitherFormat() {
        Routed.Builder routed = json("\uFEFF" + JSON + "\r\n");
        Sample sample = SampleRecords.parse(routed.getSample());
        Routed.Builder again = SampleRecords.read(Source.SOURCE_PROTOBUF, sample.toByteArray());

        assertThat(sample.getId()).isEqualTo("17");
        assertThat(routed.getKey()).isEqualTo(again.getKey()).isEqualTo("Tromsø");
        assertThat(routed.getModel()).isEqualTo(again.getModel()).isEqualTo("demand");
    }

    @Test
    void namesWhatIsWrong() {
        assertThat(SampleRecords.read(Source.SOURCE_JSON, null).getProblem()).contains("empty");
        assertThat(SampleRecords.read(Source.SOURCE_JSON, JSON.getBytes(ISO_8859_1))
                        .getProblem())
                .contains("UTF-8");
        assertThat(SampleRecords.read(Source.SOURCE_PROTOBUF, JSON.getBytes(UTF_8))
                        .getProblem())
                .contains("samples-json");
        assertThat(json("[".repeat(90_000) + "]".repeat(90_000)).getProblem()).contains("JSON");
        assertThat(json(JSON + "\n" + JSON).getProblem()).contains("JSON");
    }

    @Test
    void aRecordOfAnySizeIsRoutedInOneThatABrokerTakes() {
        Routed.Builder routed = json("x".repeat(5 << 20));

        assertThat(routed.getTruncated()).isTrue();
        assertThat(Format.ROUTED.write(routed.build())).hasSizeLessThan(1_000_000);
    }

    @Property(tries = 2000, seed = "1")
    void aDamagedRecordIsEitherAddressedOrKeptWithAProblem(
            @ForAll boolean asJson, @ForAll @IntRange(max = 999) int place, @ForAll byte value) {
        byte[] bytes = asJson ? JSON.getBytes(UTF_8) : json(JSON).getSample().toByteArray();
        bytes[place % bytes.length] = value;

        Routed.Builder routed = SampleRecords.read(asJson ? Source.SOURCE_JSON : Source.SOURCE_PROTOBUF, bytes);

        assertThat(routed.getModel().isEmpty()).isNotEqualTo(routed.getProblem().isEmpty());
        assertThat((routed.hasOriginal() ? routed.getOriginal() : routed.getSample()).toByteArray())
                .isEqualTo(bytes);
    }
}
