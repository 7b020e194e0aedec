package io.gramline.streams.learning;

import static io.gramline.streams.learning.TestPartition.FIXED;
import static io.gramline.streams.learning.TestPartition.expected;
import static io.gramline.streams.learning.TestPartition.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.gramline.core.codec.Envelope;
import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.LogPage;
import io.gramline.streams.v1.Routed;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Sample;
import io.gramline.v1.SampleCounts;
import io.gramline.v1.ScoredSample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.junit.jupiter.api.Test;

class RecoveryTest {
    /** Sends a sample, and then perhaps ticks, crashes or delivers an earlier record again. */
    private static void sendRoughly(TestPartition partition, Sample sample, List<byte[]> sent, Random random) {
        sent.add(partition.send(sample));
        switch (random.nextInt(30)) {
            case 0 -> partition.crash();
            case 1, 2, 3 -> partition.tick();
            case 4 -> {
                partition.crash();
                sent.subList(Math.max(0, sent.size() - 20), sent.size()).forEach(partition::deliver);
            }
            default -> {}
        }
    }

    @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF)
    void everySampleIsLearntOrDeadLetteredOnceThroughCrashesRepeatsAndEvictions(
            @ForAll long seed, @ForAll boolean crowded) {
        Random random = new Random(seed);
        TestPartition partition = new TestPartition(crowded ? 1 : Long.MAX_VALUE).create(FIXED);
        Map<String, List<Sample>> learnt = new HashMap<>();
        List<byte[]> sent = new ArrayList<>();
        int bad = 0;
        for (Sample next : stream("", 1500, seed)) {
            Sample sample = next.toBuilder().setKey("k" + random.nextInt(4)).build();
            if (learnt.containsKey(sample.getKey()) && random.nextInt(20) == 0) {
                sample = sample.toBuilder().addVector(3).build();
                bad++;
            } else {
                learnt.computeIfAbsent(sample.getKey(), key -> new ArrayList<>())
                        .add(sample);
            }
            sendRoughly(partition, sample, sent, random);
        }
        partition.settle();

        assertThat(partition.deadLetters).hasSize(bad).doesNotHaveDuplicates();
        assertThat(partition.info("").getCounts().getRejected()).isEqualTo(bad);
        learnt.forEach((key, samples) -> {
            assertThat(partition.info(key).getSamplesLearned()).isEqualTo(samples.size());
            assertThat(partition.predict(key)).isCloseTo(expected(FIXED, samples), within(1e-8));
        });
    }

    @Property(tries = 12, seed = "2", shrinking = ShrinkingMode.OFF)
    void rowsAndLabelsInAnyOrderAreScoredAndLearntOnce(@ForAll long seed) {
        Random random = new Random(seed);
        ModelSettings roomy = FIXED.toBuilder().setBudget(128).build();
        TestPartition partition = new TestPartition().create(roomy);
        List<Sample> samples = stream("", 100, seed);
        List<Sample> halves = new ArrayList<>();
        for (int i = 0; i < samples.size(); i++) {
            Sample whole = samples.get(i).toBuilder().setId("r" + i).build();
            halves.addAll(Collections.nCopies(
                    1 + random.nextInt(2), whole.toBuilder().clearLabel().build()));
            halves.addAll(Collections.nCopies(
                    1 + random.nextInt(2), whole.toBuilder().clearVector().build()));
        }
        Collections.shuffle(halves, random);
        List<byte[]> sent = new ArrayList<>();
        halves.forEach(half -> sendRoughly(partition, half, sent, random));
        partition.settle();

        assertThat(partition.scored).map(ScoredSample::getId).hasSize(100).doesNotHaveDuplicates();
        assertThat(partition.info("").getCounts())
                .isEqualTo(SampleCounts.newBuilder()
                        .setScored(100)
                        .setJoined(100)
                        .setRepeats(halves.size() - 200)
                        .build());
        assertThat(partition.predict("")).isCloseTo(expected(roomy, samples), within(1e-7));
    }

    @Test
    void aTunedModelSurvivesCrashesDuringItsRounds() {
        ModelSettings tuned = ModelSettings.newBuilder().setBudget(16).build();
        TestPartition partition = new TestPartition().create(tuned);
        List<Sample> samples = stream("", 400, 3);
        Random random = new Random(3);
        List<byte[]> sent = new ArrayList<>();
        samples.forEach(sample -> sendRoughly(partition, sample, sent, random));
        partition.settle();

        assertThat(partition.info("").getTuningRounds()).isPositive();
        assertThat(partition.predict("")).isCloseTo(expected(tuned, samples), within(1e-4));
    }

    @Test
    void aLearnerThatWaitsForTuningHoldsUpNoOther() {
        TestPartition partition = new TestPartition().create(FIXED);
        partition.tuningPaused = true;
        stream("", 300, 4)
                .forEach(sample ->
                        partition.send(sample.toBuilder().setModel("tuned").build()));
        stream("", 300, 4).forEach(partition::send);
        CompletableFuture<Void> receipt = partition.receipt();
        for (int i = 0; i < 300; i++) {
            partition.tick();
        }

        assertThat(partition.info("").getSamplesLearned()).isEqualTo(300);
        assertThat(partition.catalog.require("tuned").describe("").getSamplesLearned())
                .isBetween(1L, 299L);
        assertThat(receipt).isNotDone();

        partition.tuningPaused = false;
        partition.settle();
        assertThat(partition.catalog.require("tuned").describe("").getSamplesLearned())
                .isEqualTo(300);
    }

    @Test
    void aKeyWhoseStateIsFromANewerReleaseStopsAloneAndKeepsItsSamples() throws IOException {
        TestPartition partition = new TestPartition().create(FIXED);
        List<Sample> samples = stream("odd", 40, 5);
        byte[] entry = partition.send(samples.get(0));
        partition.learn(samples.subList(1, 20));
        Bytes where;
        try (KeyValueIterator<Bytes, byte[]> all = partition.store.all()) {
            List<KeyValue<Bytes, byte[]>> records = new ArrayList<>();
            all.forEachRemaining(records::add);
            where = records.stream()
                    .filter(record -> com.google.common.primitives.Bytes.indexOf(record.value, entry) >= 0)
                    .findFirst()
                    .orElseThrow()
                    .key;
        }
        byte[] sound = partition.store.get(where);
        LogPage page = LogPage.parseFrom(sound);
        byte[] newer = page.toBuilder()
                .setEntries(
                        page.getEntriesList().indexOf(ByteString.copyFrom(entry)),
                        ByteString.copyFrom(Envelope.seal(Format.ROUTED.kind(), 99, Routed.getDefaultInstance())))
                .build()
                .toByteArray();
        partition.store.put(where, newer);
        partition.crash();

        samples.subList(20, 40).forEach(partition::send);
        partition.learn(stream("sound", 20, 6));
        assertThat(partition.info("odd").getFailure()).contains("version 99");
        assertThat(partition.info("sound").getSamplesLearned()).isEqualTo(20);
        assertThat(partition.store.get(where)).isEqualTo(newer);
        assertThat(partition.catalog.partitions().waiting()).isEqualTo(20);

        partition.store.put(where, sound);
        partition.crash();
        partition.learn(stream("sound", 1, 7));
        assertThat(partition.info("odd").getFailure()).isEmpty();
        assertThat(partition.predict("odd")).isCloseTo(expected(FIXED, samples), within(1e-8));
    }
}
