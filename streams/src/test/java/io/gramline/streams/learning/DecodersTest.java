package io.gramline.streams.learning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.WireFormat;
import io.gramline.core.codec.Envelope;
import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.RefusedException;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.snapshot.ServedModel;
import io.gramline.streams.snapshot.SnapshotDecoder;
import io.gramline.streams.snapshot.Waits;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.Receipt;
import io.gramline.streams.topic.Topics;
import io.gramline.streams.v1.Mark;
import io.gramline.streams.v1.Source;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.Prediction;
import io.gramline.v1.Sample;
import io.gramline.v1.ScoredSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** Bytes from Kafka can be anything. */
class DecodersTest {
    private static final String JSON = """
            {"model": "m", "key": "k", "id": "r", "features": {"a": 1.5, "b": "Oslo", "c": null}, "label": [2, 1e3]}""";

    /** Changes, inserts or removes a few bytes. */
    private static byte[] damage(byte[] sound, Random random) {
        ByteString bytes = ByteString.copyFrom(sound);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(bytes.size() + 1);
            byte[] inserted = new byte[random.nextInt(2)];
            random.nextBytes(inserted);
            bytes = bytes.substring(0, at)
                    .concat(ByteString.copyFrom(inserted))
                    .concat(bytes.substring(Math.min(bytes.size(), at + random.nextInt(2))));
        }
        return bytes.toByteArray();
    }

    private static void assertAllAreAccountedFor(TestPartition partition, int sent) {
        partition.settle();
        partition.crash();
        partition.learn(TestPartition.stream("after", 3, 1));
        long taken = 0;
        for (ServedModel model : partition.catalog.list("", Integer.MAX_VALUE)) {
            ModelInfo whole = model.describe("");
            taken += whole.getCounts().getScored() + whole.getCounts().getRepeats();
            taken += Stream.concat(
                            Stream.ofNullable(whole.getVersion() > 0 ? whole : null),
                            model.describeKeys("", "", Integer.MAX_VALUE).stream())
                    .mapToLong(ModelInfo::getSamplesLearned)
                    .sum();
        }
        assertThat(taken + partition.deadLetters.size()).isEqualTo(sent + 3);
        assertThat(partition.deadLetters).noneMatch(letter -> letter.getReason().contains("the learner failed"));
    }

    @Property(tries = 10, seed = "1", shrinking = ShrinkingMode.OFF)
    void aDamagedSampleIsLearntOrDeadLettered(@ForAll long seed) {
        Random random = new Random(seed);
        TestPartition partition = new TestPartition().create(TestPartition.FIXED);
        for (Sample sample : TestPartition.stream("k", 150, seed)) {
            partition.send(Source.SOURCE_PROTOBUF, damage(sample.toByteArray(), random));
            partition.send(
                    Source.SOURCE_JSON,
                    damage(JSON.replace("\"id\": \"r\", ", "").getBytes(UTF_8), random));
        }
        assertAllAreAccountedFor(partition, 300);
    }

    @Test
    void deepAndHugeRecordsAreDeadLettered() {
        List<String> texts = new ArrayList<>();
        for (int depth : new int[] {30, 60, 99, 200, 20_000}) {
            for (String nested :
                    List.of("[".repeat(depth) + "]".repeat(depth), "{\"a\":".repeat(depth) + 1 + "}".repeat(depth))) {
                texts.addAll(List.of(
                        nested,
                        JSON.replace("1.5", nested),
                        JSON.replace("[2, 1e3]", nested),
                        JSON.replace("\"k\"", nested)));
            }
        }
        texts.addAll(List.of(
                JSON.replace("1e3", "1e999999999"),
                JSON.replace("1e3", "9".repeat(100_000)),
                JSON.replace("Oslo", "o".repeat(2 << 20))));
        TestPartition partition = new TestPartition().create(TestPartition.FIXED);
        texts.forEach(text -> partition.send(Source.SOURCE_JSON, text.getBytes(UTF_8)));
        byte[] groups = new byte[100_000];
        Arrays.fill(groups, (byte) (15 << 3 | WireFormat.WIRETYPE_START_GROUP));
        partition.send(Source.SOURCE_PROTOBUF, groups);

        assertAllAreAccountedFor(partition, texts.size() + 1);
        assertThat(partition.deadLetters).hasSize(texts.size() + 1);
    }

    @Property(tries = 5, seed = "2", shrinking = ShrinkingMode.OFF)
    void aDamagedAnswerInAHeaderStopsNothing(@ForAll long seed) {
        Random random = new Random(seed);
        TestPartition partition = new TestPartition().create(TestPartition.FIXED);
        byte[] answer = ScoredSample.newBuilder()
                .setVersion(1)
                .setPrediction(Prediction.newBuilder().setValue(1).addValues(2))
                .build()
                .toByteArray();
        for (Sample sample : TestPartition.stream("k", 100, seed)) {
            Sample named = sample.toBuilder().setId("r" + random.nextLong()).build();
            partition.route(SampleRecords.read(
                            Source.SOURCE_PROTOBUF,
                            named.toBuilder().clearLabel().build().toByteArray())
                    .setServed(ByteString.copyFrom(damage(answer, random))));
            partition.send(named);
        }
        assertAllAreAccountedFor(partition, 200);
        assertThat(partition.info("k").getSamplesLearned()).isEqualTo(100);
    }

    @Property(tries = 3000, seed = "3", shrinking = ShrinkingMode.OFF)
    void damageToAStoredValueIsNamedOrChangesNothing(@ForAll long seed) {
        Random random = new Random(seed);
        VersionOneRecords.Stored stored = VersionOneRecords.ALL.get(random.nextInt(VersionOneRecords.ALL.size()));
        Object read;
        try {
            read = stored.format().read(damage(stored.bytes(), random));
        } catch (StoredFormatException e) {
            assertThat(e).hasMessageContaining("stored " + stored.format().kind());
            return;
        }
        assertThat(read).isEqualTo(stored.format().read(stored.bytes()));
    }

    @Test
    void aNewerVersionOfEachFormatIsRefusedByName() {
        for (VersionOneRecords.Stored stored : VersionOneRecords.ALL) {
            Format<?> format = stored.format();
            byte[] newer = Envelope.seal(format.kind(), format.version() + 1, format.read(stored.bytes()));
            assertThatThrownBy(() -> format.read(newer)).hasMessageContainingAll(format.kind(), "upgrade Gramline");
        }
    }

    @Property(tries = 5, seed = "4", shrinking = ShrinkingMode.OFF)
    void aDamagedSnapshotLeavesTheServedModelInPlace(@ForAll long seed) {
        Random random = new Random(seed);
        TestPartition partition = new TestPartition().create(TestPartition.FIXED);
        partition.learn(TestPartition.stream("k", 20, seed));
        double before = partition.predict("k");
        SnapshotDecoder decoder = new SnapshotDecoder(partition.catalog, new Waits());

        partition.snapshots.forEach((key, value) -> decoder.accept(0, key, damage(value, random)));
        decoder.flush();

        assertThat(partition.predict("k")).isEqualTo(before);
    }

    @Property(tries = 500, seed = "5", shrinking = ShrinkingMode.OFF)
    void aDamagedReceiptIsRefusedOrChangesNothing(@ForAll long seed) {
        Layout layout = new Layout(new Topics("any"), 4, Map.of("samples", 7L));
        Receipt receipt = new Receipt();
        receipt.add(3, layout.position("samples", 0, 42));
        List<Mark> marks;
        try {
            marks = Receipt.decode(
                    new String(damage(receipt.encode().getBytes(UTF_8), new Random(seed)), UTF_8), layout);
        } catch (RefusedException e) {
            assertThat(e.code()).isEqualTo(RefusedException.Code.INVALID_ARGUMENT);
            return;
        }
        assertThat(marks).isEqualTo(receipt.marks());
    }
}
