package io.gramline.streams.learning;

import static io.gramline.streams.learning.TestPartition.FIXED;
import static io.gramline.streams.learning.TestPartition.command;
import static io.gramline.streams.learning.TestPartition.expected;
import static io.gramline.streams.learning.TestPartition.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.gramline.core.codec.ExportReader;
import io.gramline.stored.v1.ExportedKey;
import io.gramline.streams.snapshot.SnapshotDecoder;
import io.gramline.streams.snapshot.Waits;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.Topics;
import io.gramline.v1.Sample;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;

/** What the first release stored must open in every later one. Never regenerate what these tests read. */
class StoredFormatsTest {
    /**
     * The store after samples 0 to 2 of key "k" were published as version 1, sample 3 was logged, and sample 4 was
     * scored under the id "r". Each line is a key and a value, in hexadecimal.
     */
    private static final Path STORE = Path.of("src/test/resources/store-version-1.txt");

    /** Samples 0 to 4 of key "k" were learnt, 3 and 4 were rolled back, which takes a checkpoint, and 5 was learnt. */
    private static final Path CHECKPOINTED = STORE.resolveSibling("checkpointed-store-version-1.txt");
    /** The snapshots topic that goes with that store. */
    private static final Path SNAPSHOTS = STORE.resolveSibling("snapshots-version-1.txt");
    /** Key "k" at version 4, having learnt samples 0 to 5. */
    private static final Path EXPORT = STORE.resolveSibling("export-version-1.gramline");

    private static void read(Path file, BiConsumer<String, byte[]> visit) throws IOException {
        for (String line : Files.readAllLines(file)) {
            String[] record = line.split(" ", -1);
            visit.accept(record[0], HexFormat.of().parseHex(record[1]));
        }
    }

    private static TestPartition open(Path store) throws IOException {
        TestPartition partition = new TestPartition();
        read(
                store,
                (key, value) -> partition.store.put(Bytes.wrap(HexFormat.of().parseHex(key)), value));
        partition.crash();
        return partition;
    }

    private static double predictionAfter(int... indices) {
        List<Sample> samples = stream("k", 7, 1);
        return expected(FIXED, Arrays.stream(indices).mapToObj(samples::get).toList());
    }

    @Test
    void eachRecordOfVersion1KeepsItsMeaning() throws IOException {
        for (VersionOneRecords.Stored stored : VersionOneRecords.ALL) {
            Message read = stored.format().read(stored.bytes());
            assertThat(read).isEqualTo(TextFormat.parse(stored.fields(), read.getClass()));
        }
    }

    @Test
    void aCheckpointOfVersion1LearnsOn() throws IOException {
        TestPartition partition = open(CHECKPOINTED);
        // The store has applied these eight positions, so it skips them.
        stream("k", 8, 2).forEach(partition::send);
        partition.send(command().setConfigure(FIXED));
        partition.learn(stream("k", 7, 1).subList(6, 7));

        assertThat(partition.predict("k")).isCloseTo(predictionAfter(0, 1, 2, 5, 6), within(1e-9));
    }

    @Test
    void snapshotsOfVersion1AreServed() throws IOException {
        TestPartition partition = new TestPartition();
        SnapshotDecoder decoder = new SnapshotDecoder(partition.catalog, new Waits());
        read(SNAPSHOTS, (key, value) -> decoder.accept(0, key, value));
        decoder.flush();

        assertThat(partition.predict("k")).isCloseTo(predictionAfter(0, 1, 2, 5), within(1e-9));
        assertThat(partition.info("k").getLatestVersion()).isEqualTo(4);
        assertThat(partition.catalog.require("m", "k").uncertainty()).isNotNull();
    }

    @Test
    void anExportOfVersion1IsImported() throws IOException {
        TestPartition partition = new TestPartition();
        try (InputStream in = Files.newInputStream(EXPORT)) {
            ExportReader reader = new ExportReader(in);
            partition.create(reader.header().getSettings());
            ExportedKey key = reader.next();
            Format.pieces(key.getKey(), key.getVersion(), key.getLearner())
                    .forEach(piece ->
                            partition.send(command().setKey(key.getKey()).setAdopt(piece)));
        }
        partition.learn(stream("k", 7, 1).subList(6, 7));

        assertThat(partition.predict("k")).isCloseTo(predictionAfter(0, 1, 2, 3, 4, 5, 6), within(1e-9));
    }

    @Test
    void aStoreOfVersion1LearnsOnJoinsAndRollsBack() throws IOException {
        List<Sample> samples = stream("k", 5, 1);
        TestPartition partition = open(STORE);
        // The store has applied these six positions, so it skips them.
        stream("k", 6, 2).forEach(partition::send);
        partition.send(command().setConfigure(FIXED));

        partition.learn(
                List.of(samples.get(4).toBuilder().clearVector().setId("r").build()));
        assertThat(partition.predict("k")).isCloseTo(expected(FIXED, samples), within(1e-9));

        partition.send(command().setKey("k").setRollBack(1));
        partition.settle();
        assertThat(partition.predict("k")).isCloseTo(expected(FIXED, samples.subList(0, 3)), within(1e-9));
    }

    @Test
    void keysStayInTheirPartitions() {
        Layout layout = new Layout(new Topics("any"), 1000, Map.of());

        assertThat(Stream.of("", "store-7", "Tromsø").map(key -> layout.destination("demand", key)))
                .containsExactly(926, 629, 759);
    }
}
