package io.gramline.streams.learning;

import static io.gramline.streams.learning.TestPartition.FIXED;
import static io.gramline.streams.learning.TestPartition.MODEL;
import static io.gramline.streams.learning.TestPartition.command;
import static io.gramline.streams.learning.TestPartition.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.snapshot.SnapshotDecoder;
import io.gramline.streams.snapshot.Waits;
import io.gramline.streams.v1.LogPage;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.Policy;
import io.gramline.v1.VersionInfo;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static ModelInfo timeless(ModelInfo info) {
        return info.toBuilder()
                .clearSnapshotAgeSeconds()
                .clearKafkaSilenceSeconds()
                .build();
    }

    private static void sweep(TestPartition partition) {
        for (int i = 0; i < 500; i++) {
            partition.tick();
        }
    }

    @Property(tries = 8, seed = "1", shrinking = ShrinkingMode.OFF)
    void everyKeptVersionCanBePinnedAndRolledBackTo(@ForAll long seed) {
        Random random = new Random(seed);
        // With room for one learner, the other key forces evictions and so checkpoints.
        TestPartition partition =
                new TestPartition(1).create(FIXED.toBuilder().setKeptVersions(6).build());
        Map<Long, Double> served = new HashMap<>();
        for (int round = 0; round < 25; round++) {
            partition.learn(stream("k", 1 + random.nextInt(200), random.nextLong()));
            served.put(partition.info("k").getVersion(), partition.predict("k"));
            partition.learn(stream("other", 1, round));
            partition.pass(random.nextInt(10_000));

            List<VersionInfo> kept = partition.catalog.require(MODEL).versions("k");
            assertThat(kept).hasSizeLessThanOrEqualTo(6);
            long version = kept.get(random.nextInt(kept.size())).getVersion();
            boolean rollBack = random.nextInt(4) == 0;
            partition.send(
                    rollBack
                            ? command().setKey("k").setRollBack(version)
                            : command().setKey("k").setPin(version));
            if (random.nextBoolean()) {
                partition.crash();
            }
            partition.settle();
            assertThat(partition.info("k").getSamplesLearned())
                    .isEqualTo(kept.stream()
                            .filter(info -> info.getVersion() == version)
                            .findFirst()
                            .orElseThrow()
                            .getSamplesLearned());
            if (served.containsKey(version)) {
                assertThat(partition.predict("k")).isCloseTo(served.get(version), within(1e-8));
            }
            partition.send(command().setKey("k").setUnpin(true));
        }
    }

    @Test
    void theStoreStopsGrowingOnAnEndlessStream() throws IOException {
        TestPartition partition =
                new TestPartition(1).create(FIXED.toBuilder().setKeptVersions(3).build());
        for (int round = 0; round < 40; round++) {
            partition.learn(stream("a", 300, round));
            partition.learn(stream("b", 300, round));
        }
        sweep(partition);

        // Each kept version, and the growing segment, needs at most one round of the log.
        int stored = 0;
        try (KeyValueIterator<Bytes, byte[]> all = partition.store.all()) {
            while (all.hasNext()) {
                KeyValue<Bytes, byte[]> record = all.next();
                stored += TestPartition.isPage(record.key)
                        ? LogPage.parseFrom(record.value).getEntriesCount()
                        : 1;
            }
        }
        assertThat(stored).isLessThan(2 * 4 * 310);
    }

    @Test
    void compactionLeavesOneWholeSnapshotAndDeletionLeavesNone() {
        TestPartition partition = new TestPartition()
                .create(FIXED.toBuilder()
                        .setPolicy(Policy.POLICY_WINDOW)
                        .setBudget(600)
                        .build());
        partition.learn(stream("", 600, 1));
        sweep(partition);
        partition.learn(stream("", 10, 2));
        sweep(partition);
        List<String> chunks = partition.snapshots.keySet().stream()
                .filter(key -> key.startsWith("CHUNK/"))
                .toList();
        assertThat(chunks).hasSizeGreaterThan(1);
        assertThat(chunks.stream().map(key -> key.split("/", -1)[1]).distinct()).hasSize(1);

        Catalog late = new Catalog();
        SnapshotDecoder decoder = new SnapshotDecoder(late, new Waits());
        partition.snapshots.forEach((key, value) -> decoder.accept(0, key, value));
        decoder.flush();
        assertThat(timeless(late.require(MODEL).describe(""))).isEqualTo(timeless(partition.info("")));
        assertThat(late.require(MODEL, "").uncertainty()).isNotNull();

        partition.send(command().setDelete(true));
        partition.crash();
        sweep(partition);
        assertThat(partition.snapshots).containsOnlyKeys("PROGRESS//", "PARTITION//", "OUTCOME//");
        assertThat(partition.store.approximateNumEntries())
                .as("the positions and the version floor")
                .isEqualTo(2);
    }
}
