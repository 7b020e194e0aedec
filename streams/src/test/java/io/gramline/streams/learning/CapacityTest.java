package io.gramline.streams.learning;

import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.Outcome;
import io.gramline.v1.DeadLetter;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Sample;
import java.util.List;
import org.junit.jupiter.api.Test;

class CapacityTest {
    private static final long HEAP = 1L << 30;

    private static TestPartition limitedTo(int models, int keys, long heap) {
        return new TestPartition(Long.MAX_VALUE, new Capacity(models, keys, heap));
    }

    private static List<Sample> of(String model, String key, int count) {
        return TestPartition.stream(key, count, 1).stream()
                .map(sample -> sample.toBuilder().setModel(model).build())
                .toList();
    }

    @Test
    void aModelPastTheLimitIsRefusedUntilAnotherIsDeleted() {
        TestPartition partition = limitedTo(1, 10, HEAP).create(TestPartition.FIXED);
        Command.Builder second = Command.newBuilder().setModel("second").setCreate(TestPartition.FIXED);

        assertThat(partition.run(second).getCode()).isEqualTo("RESOURCE_EXHAUSTED");
        partition.learn(of("third", "", 1));
        assertThat(partition.deadLetters)
                .singleElement()
                .extracting(DeadLetter::getReason)
                .asString()
                .contains("limit of 1 models");
        assertThat(partition
                        .run(TestPartition.command().setConfigure(TestPartition.FIXED))
                        .getCode())
                .isEmpty();

        partition.run(TestPartition.command().setDelete(true));
        assertThat(partition.run(second).getCode()).isEmpty();
    }

    @Test
    void aKeyPastTheLimitIsDeadLetteredAfterACrashToo() {
        TestPartition partition = limitedTo(10, 2, HEAP).create(TestPartition.FIXED);
        partition.learn(of("m", "a", 5));
        partition.crash();
        List.of("b", "c", "a").forEach(key -> partition.learn(of("m", key, 5)));

        assertThat(partition.deadLetters)
                .hasSize(5)
                .allSatisfy(letter -> assertThat(letter.getReason()).contains("limit of 2 keys"));
        assertThat(partition.info("").getSamplesLearned()).isEqualTo(15);

        partition.run(TestPartition.command().setKey("b").setDelete(true));
        partition.learn(of("m", "c", 5));
        assertThat(partition.info("c").getSamplesLearned()).isEqualTo(5);
    }

    @Test
    void whenMemoryIsFullNoKeyGrowsAndFullKeysLearnOn() {
        long heap = 1 << 20;
        TestPartition partition = limitedTo(10, 1000, heap)
                .create(TestPartition.FIXED.toBuilder().setBudget(64).build());
        for (int key = 0; key < 20; key++) {
            partition.learn(of("m", "k" + key, 100));
            partition.crash();
        }

        assertThat(partition.deadLetters)
                .isNotEmpty()
                .allSatisfy(letter -> assertThat(letter.getReason()).contains("raise -Xmx"));
        assertThat(partition.info("").getSamplesLearned() + partition.deadLetters.size())
                .isEqualTo(2000);
        assertThat(partition.catalog.bytes()).isBetween(heap / 8, heap * 35 / 100);
        partition.learn(of("m", "k0", 100));
        assertThat(partition.info("k0").getSamplesLearned()).isEqualTo(200);
    }

    @Test
    void aBudgetThatTheHeapCannotHoldIsRefused() {
        TestPartition partition = limitedTo(10, 10, 512 << 20);

        Outcome refusal = partition.run(
                TestPartition.command().setCreate(ModelSettings.newBuilder().setBudget(4096)));
        assertThat(refusal.getCode()).isEqualTo("RESOURCE_EXHAUSTED");
        assertThat(refusal.getMessage()).contains("budget of 2115");
        assertThat(partition.catalog.find("m")).isNull();
    }
}
