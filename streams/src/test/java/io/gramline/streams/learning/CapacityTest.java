package io.gramline.streams.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Value;
import com.google.protobuf.util.Values;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.KeySize;
import io.gramline.streams.v1.LearnerPiece;
import io.gramline.streams.v1.Outcome;
import io.gramline.v1.DeadLetter;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Policy;
import io.gramline.v1.Sample;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    private static Sample named(String key, int from, int count, Value value) {
        Sample.Builder sample = Sample.newBuilder().setModel("m").setKey(key).setLabel(Values.of(from));
        IntStream.range(from, from + count).forEach(i -> sample.putFeatures("f" + i, value));
        return sample.build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"more features", "other features", "longer texts"})
    void rowsThatWidenFullKeysAreRefusedOnceMemoryIsFull(String way) {
        long heap = 16 << 20;
        TestPartition partition = limitedTo(10, 1000, heap)
                .create(TestPartition.FIXED.toBuilder()
                        .setPolicy(Policy.POLICY_WINDOW)
                        .setBudget(32)
                        .build());
        int keys = way.equals("longer texts") ? 100 : 30;
        for (int sample = 0; sample < 64; sample++) {
            for (int key = 0; key < keys; key++) {
                partition.send(
                        sample < 32
                                ? named("k" + key, 0, 1, Values.of(sample))
                                : switch (way) {
                                    case "more features" -> named("k" + key, 0, 800, Values.of(sample));
                                    case "other features" -> named("k" + key, 25 * (sample - 32), 25, Values.of(1));
                                    default -> named("k" + key, 0, 2, Values.of("t".repeat(850) + sample));
                                });
            }
        }
        partition.settle();

        assertThat(partition.deadLetters)
                .isNotEmpty()
                .allSatisfy(letter -> assertThat(letter.getReason()).contains("MiB that they may take"));
        assertThat(partition.info("").getSamplesLearned() + partition.deadLetters.size())
                .isEqualTo(64L * keys);
        assertThat(partition.catalog.bytes()).isLessThan(heap * 35 / 100);
    }

    @Test
    void textThatTheRecentSamplesCouldNotHoldIsRefused() {
        TestPartition partition = limitedTo(10, 10, 64 << 20).create(TestPartition.FIXED);

        partition.learn(List.of(named("", 0, 100, Values.of("t".repeat(1000))), named("", 0, 2, Values.of("t"))));

        assertThat(partition.deadLetters)
                .singleElement()
                .extracting(DeadLetter::getReason)
                .asString()
                .contains("this much text");
        assertThat(partition.info("").getSamplesLearned()).isEqualTo(1);
    }

    @Test
    void aLargerBudgetIsRefusedAheadOrKeyByKey() {
        long heap = 4 << 20;
        Capacity capacity = new Capacity(10, 1000, heap);
        TestPartition partition = new TestPartition(Long.MAX_VALUE, capacity).create(TestPartition.FIXED);
        IntStream.range(0, 30).forEach(key -> partition.learn(of("m", "k" + key, 150)));
        ModelSettings larger = TestPartition.FIXED.toBuilder().setBudget(128).build();

        assertThatThrownBy(() -> capacity.checkSettings(partition.catalog.require("m"), larger, partition.catalog))
                .hasMessageContaining("raise -Xmx");

        partition.run(TestPartition.command().setConfigure(larger));
        partition.crash();
        IntStream.range(0, 30).forEach(key -> partition.learn(of("m", "k" + key, 10)));
        assertThat(partition.info("").getSettingsProblem()).contains("more keep their earlier settings", "raise -Xmx");
        assertThat(partition.info("").getSamplesLearned()).isEqualTo(30 * 160);
        assertThat(partition.catalog.bytes()).isBetween(heap / 8, heap * 35 / 100);

        partition.run(TestPartition.command().setConfigure(TestPartition.FIXED));
        assertThat(partition.info("").getSettingsProblem()).isEmpty();
    }

    @Test
    void partitionsShareTheLimitOnModelsInABurst() {
        Capacity capacity = new Capacity(5, 1000, HEAP);
        List<TestPartition> partitions =
                List.of(new TestPartition(Long.MAX_VALUE, capacity), new TestPartition(Long.MAX_VALUE, capacity));

        IntStream.range(0, 12)
                .forEach(i -> partitions.get(i % 2).send(of("m" + i, "", 1).get(0)));
        partitions.forEach(TestPartition::settle);

        assertThat(partitions.stream()
                        .mapToInt(partition -> partition.catalog.size())
                        .sum())
                .isEqualTo(5);
    }

    @Test
    void anImportedKeyIsChargedAndEntersOnlyTheModelThatItsImportCreated() {
        TestPartition partition = limitedTo(10, 10, 1 << 20);
        partition.send(TestPartition.command().setRequest("import").setCreate(TestPartition.FIXED));
        LearnerPiece.Builder piece = LearnerPiece.newBuilder().setPieces(1);

        assertThat(partition.refusalOf("another", piece)).contains("replaced during its import");
        assertThat(partition.refusalOf(
                        "import",
                        piece.setSize(KeySize.newBuilder().setBudget(512).setSamples(512))))
                .contains("raise -Xmx");
    }
}
