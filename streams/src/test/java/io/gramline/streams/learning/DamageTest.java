package io.gramline.streams.learning;

import static io.gramline.streams.learning.TestPartition.FIXED;
import static io.gramline.streams.learning.TestPartition.command;
import static io.gramline.streams.learning.TestPartition.expected;
import static io.gramline.streams.learning.TestPartition.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.codec.Envelope;
import io.gramline.stored.v1.Sealed;
import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.Routed;
import io.gramline.v1.DeadLetter;
import io.gramline.v1.Sample;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be read stops at most one key or model, and keeps its bytes. */
class DamageTest {
    private static final byte[] GARBAGE = {1, 2, 3};

    private final TestPartition partition = new TestPartition().create(FIXED);
    private final List<Sample> samples = stream("odd", 30, 1);

    /** Damages the last stored value of a format, in the order of the store's keys, that lies under a prefix. */
    private KeyValue<Bytes, byte[]> damage(Format<?> format, int prefix) throws IOException {
        KeyValue<Bytes, byte[]> found = null;
        try (KeyValueIterator<Bytes, byte[]> all = partition.store.all()) {
            while (all.hasNext()) {
                KeyValue<Bytes, byte[]> record = all.next();
                if (record.key.get()[0] == prefix && kind(record).equals(format.kind())) {
                    found = record;
                }
            }
        }
        partition.store.put(found.key, GARBAGE);
        partition.crash();
        return found;
    }

    private static String kind(KeyValue<Bytes, byte[]> record) throws IOException {
        return TestPartition.isPage(record.key)
                ? Format.ROUTED.kind()
                : Sealed.parseFrom(record.value).getKind();
    }

    private void assertAnotherModelLearns() {
        partition.learn(stream("", 3, 2).stream()
                .map(sample -> sample.toBuilder().setModel("other").build())
                .toList());
        assertThat(partition.catalog.require("other").describe("").getSamplesLearned())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"key head", "tally", "model state"})
    void aKeyWithUnreadableStateIsServedOnAndItsSamplesAreDeadLettered(String kind) throws IOException {
        partition.learn(samples.subList(0, 20));
        partition.learn(List.of(samples.get(0).toBuilder().addVector(1).build()));
        partition.deadLetters.clear();
        double before = partition.predict("odd");
        KeyValue<Bytes, byte[]> sound = switch (kind) {
            case "key head" -> damage(Format.HEAD, 2);
            case "tally" -> damage(Format.TALLY, 3);
            default -> damage(Format.MODEL, 1);
        };

        partition.learn(samples.subList(20, 30));
        partition.run(command().setConfigure(FIXED));
        assertAnotherModelLearns();

        assertThat(partition.info("odd").getFailure()).contains("stored " + kind + " is damaged");
        assertThat(partition.predict("odd")).isEqualTo(before);
        assertThat(partition.store.get(sound.key)).isEqualTo(GARBAGE);
        assertThat(partition.deadLetters)
                .map(DeadLetter::getValue)
                .isEqualTo(samples.subList(20, 30).stream()
                        .map(Sample::toByteString)
                        .toList());

        partition.store.put(sound.key, sound.value);
        partition.crash();
        partition.learn(samples.subList(20, 30));
        assertThat(partition.predict("odd")).isCloseTo(expected(FIXED, samples), within(1e-8));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void deletingADamagedModelMendsItAndVersionsStillRise(boolean head) throws IOException {
        partition.learn(samples.subList(0, 10));
        partition.learn(samples.subList(10, 20));
        long version = partition.info("odd").getVersion();
        damage(head ? Format.HEAD : Format.MODEL, head ? 2 : 1);

        assertThat(partition.run(command().setDelete(true)).getCode()).isEmpty();
        partition.crash();
        partition.create(FIXED).learn(samples);

        assertThat(partition.info("odd").getSamplesLearned()).isEqualTo(30);
        assertThat(partition.info("odd").getVersion()).isGreaterThan(version);
    }

    @Test
    void anUnreadableEndOfALogStopsItsKeyWhichKeepsItsSamples() throws IOException {
        partition.learn(samples.subList(0, 10));
        samples.subList(10, 20).forEach(partition::send);
        KeyValue<Bytes, byte[]> sound = damage(Format.ROUTED, 3);

        partition.learn(samples.subList(20, 30));
        assertAnotherModelLearns();
        assertThat(partition.info("odd").getFailure()).contains("stored log is damaged");
        assertThat(partition.store.get(sound.key)).isEqualTo(GARBAGE);

        partition.store.put(sound.key, sound.value);
        partition.crash();
        partition.learn(stream("sound", 1, 3));
        assertThat(partition.predict("odd")).isCloseTo(expected(FIXED, samples), within(1e-8));
    }

    @Test
    void anUnreadableIdDeadLettersItsOwnSamplesAndOutlastsItsExpiry() throws IOException {
        Sample named = samples.get(0).toBuilder().setId("r").build();
        partition.learn(List.of(named));
        KeyValue<Bytes, byte[]> sound = damage(Format.ID, 3);

        partition.learn(List.of(named));
        partition.pass(Duration.ofDays(2).toMillis());
        partition.learn(samples.subList(1, 30));
        IntStream.range(0, 5).forEach(unused -> partition.tick());

        assertThat(partition.deadLetters).singleElement().satisfies(letter -> {
            assertThat(letter.getValue()).isEqualTo(named.toByteString());
            assertThat(letter.getReason()).contains("stored id is damaged");
        });
        assertThat(partition.info("odd").getSamplesLearned()).isEqualTo(30);
        assertThat(partition.store.get(sound.key)).isEqualTo(GARBAGE);
    }

    @Test
    void anUnreadableRoutedRecordIsDeadLetteredWhole() {
        byte[] newer = Envelope.seal(Format.ROUTED.kind(), 99, Routed.getDefaultInstance());
        partition.deliver(GARBAGE);
        partition.deliver(newer);
        partition.deliver(null);
        partition.learn(samples);

        assertThat(partition.deadLetters)
                .map(letter -> letter.getValue().toByteArray())
                .containsExactly(GARBAGE, newer, new byte[0]);
        assertThat(partition.deadLetters.get(1).getReason()).contains("version 99");
        assertThat(partition.info("odd").getSamplesLearned()).isEqualTo(30);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aGapEndsTheThreadOnce(boolean mendedByReadingAgain) {
        List<byte[]> input = samples.stream().map(partition::routed).toList();
        input.subList(0, 10).forEach(partition::deliver);

        assertThatThrownBy(() -> partition.deliver(input.get(13))).hasMessageContaining("offsets 12 to 14");
        partition.crash();
        input.subList(mendedByReadingAgain ? 5 : 13, 30).forEach(partition::deliver);
        partition.settle();

        assertThat(partition.info("odd").getSamplesLearned()).isEqualTo(mendedByReadingAgain ? 30 : 27);
    }
}
