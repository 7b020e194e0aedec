package io.gramline.core.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.gramline.core.learner.Learner;
import io.gramline.core.learner.Streams;
import io.gramline.core.model.Model;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Settings;
import io.gramline.stored.v1.Sealed;
import io.gramline.stored.v1.StoredModel;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class StoredFormatsTest {
    private static final List<Sample> SAMPLES = Streams.hourly(600);
    private static final Learner LEARNER =
            Streams.learn(Settings.builder().budget(16).build(), SAMPLES);
    private static final List<byte[]> STORED = List.of(
            ModelCodec.write(LEARNER.model()),
            UncertaintyCodec.write(LEARNER.uncertainty().orElseThrow()),
            LearnerCodec.write(LEARNER));
    private static final List<Function<byte[], Object>> READERS =
            List.of(ModelCodec::read, UncertaintyCodec::read, bytes -> LearnerCodec.read(bytes, task -> {}));

    @Test
    void aModelReadBackAnswersTheSame() {
        List<Row> rows = SAMPLES.stream().map(Sample::row).limit(50).toList();
        Model read = ModelCodec.read(STORED.get(0));
        assertThat(read.predict(rows, UncertaintyCodec.read(STORED.get(1)), 0.8).stream()
                        .map(PredictionCodec::toMessage))
                .isEqualTo(LEARNER.model().predict(rows, LEARNER.uncertainty().orElseThrow(), 0.8).stream()
                        .map(PredictionCodec::toMessage)
                        .toList());
        assertThat(ReportCodec.toMessage(read.report()).build())
                .isEqualTo(ReportCodec.toMessage(LEARNER.model().report()).build());
    }

    @Test
    void aNewerVersionOrAnotherKindIsRefusedByName() {
        assertThatThrownBy(() -> ModelCodec.read(Envelope.seal("model", 2, StoredModel.getDefaultInstance())))
                .isInstanceOf(StoredFormatException.class)
                .hasMessageContaining("model has format version 2");
        assertThatThrownBy(() -> ModelCodec.read(STORED.get(2)))
                .hasMessage("expected a stored model, but found 'learner'");
    }

    @Property(tries = 300, seed = "1")
    void anyFlippedBitOrCutIsFound(@ForAll @IntRange(max = 2) int kind, @ForAll long seed, @ForAll boolean cut) {
        Random random = new Random(seed);
        byte[] bytes = STORED.get(kind).clone();
        int at = random.nextInt(random.nextBoolean() ? 32 : bytes.length);
        bytes[at] ^= (byte) (1 << random.nextInt(8));
        assertThatThrownBy(() -> READERS.get(kind).apply(cut ? Arrays.copyOf(bytes, at) : bytes))
                .isInstanceOf(StoredFormatException.class);
    }

    @Property(tries = 1000, seed = "2")
    void aWrongBodyUnderARightChecksumIsReadOrRefusedAndNeverCrashes(
            @ForAll @IntRange(max = 2) int kind, @ForAll long seed) throws InvalidProtocolBufferException {
        Random random = new Random(seed);
        Sealed sealed = Sealed.parseFrom(STORED.get(kind));
        byte[] body = sealed.getBody().toByteArray();
        body[random.nextInt(random.nextBoolean() ? 400 : body.length)] = (byte) random.nextInt();
        byte[] bytes = Envelope.seal(sealed.getKind(), 1, ByteString.copyFrom(body));
        try {
            assertThat(READERS.get(kind).apply(bytes)).isNotNull();
        } catch (StoredFormatException refused) {
            assertThat(refused).hasMessageContaining("is damaged");
        }
    }
}
