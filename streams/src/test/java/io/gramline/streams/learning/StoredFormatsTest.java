package io.gramline.streams.learning;

import static io.gramline.streams.learning.TestPartition.FIXED;
import static io.gramline.streams.learning.TestPartition.command;
import static io.gramline.streams.learning.TestPartition.expected;
import static io.gramline.streams.learning.TestPartition.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.Topics;
import io.gramline.v1.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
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

    @Test
    void aStoreOfVersion1LearnsOnJoinsAndRollsBack() throws IOException {
        List<Sample> samples = stream("k", 5, 1);
        TestPartition partition = new TestPartition();
        for (String line : Files.readAllLines(STORE)) {
            String[] record = line.split(" ", -1);
            partition.store.put(
                    Bytes.wrap(HexFormat.of().parseHex(record[0])),
                    HexFormat.of().parseHex(record[1]));
        }
        partition.crash();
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
