package io.gramline.streams.learning;

import static io.gramline.streams.learning.TestPartition.FIXED;
import static io.gramline.streams.learning.TestPartition.MODEL;
import static io.gramline.streams.learning.TestPartition.stream;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Values;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Source;
import io.gramline.v1.DeadLetter;
import io.gramline.v1.Sample;
import io.gramline.v1.SampleCounts;
import io.gramline.v1.ScoredSample;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoinTest {
    private final TestPartition partition =
            new TestPartition().create(FIXED.toBuilder().setJoinSeconds(60).build());

    private static Sample row(String id) {
        return Sample.newBuilder()
                .setModel(MODEL)
                .setId(id)
                .addVector(1)
                .addVector(2)
                .build();
    }

    private static Sample label(String id) {
        return Sample.newBuilder()
                .setModel(MODEL)
                .setId(id)
                .setLabel(Values.of(3))
                .build();
    }

    private void idle(long millis) {
        partition.pass(millis);
        partition.tick();
        partition.tick();
    }

    @Test
    void whatWaitsTooLongIsCountedAndAnUnmatchedLabelIsDeadLettered() {
        partition.learn(List.of(row("lonely"), label("orphan"), row("slow")));
        idle(50_000);
        partition.learn(List.of(label("slow")));
        idle(11_000);

        assertThat(partition.info("").getCounts())
                .isEqualTo(SampleCounts.newBuilder()
                        .setScored(2)
                        .setJoined(1)
                        .setExpiredRows(1)
                        .setUnmatchedLabels(1)
                        .setRejected(1)
                        .build());
        assertThat(partition.deadLetters)
                .map(DeadLetter::getValue)
                .containsExactly(label("orphan").toByteString());
    }

    @Test
    void nothingExpiresWhileALearnerThatWasDownCatchesUp() {
        partition.learn(List.of(row("r")));
        partition.pass(3_600_000);
        partition.crash();
        partition.tick();
        partition.learn(List.of(label("r")));

        assertThat(partition.info("").getSamplesLearned()).isEqualTo(1);
    }

    @Test
    void aRowWaitsWhileTheTopicOfItsLabelIsBehind() {
        partition.learn(List.of(row("r")));
        long sentMs = partition.nowMs();
        for (int second = 1; second <= 90; second++) {
            partition.pass(1000);
            partition.send(row("fresh" + second));
            partition.deliver(Format.ROUTED.write(SampleRecords.read(
                            Source.SOURCE_PROTOBUF, (second < 90 ? row("old" + second) : label("r")).toByteArray())
                    .setOrigin(Position.newBuilder().setTopicId(1).setOffset(second))
                    .setArrivedMs(sentMs + second)
                    .build()));
            partition.settle();
        }

        assertThat(partition.info("").getCounts().getJoined()).isEqualTo(1);
    }

    @Test
    void aRowBeforeAnyVersionGetsNoMadeUpPredictionAndOneAfterASampleGetsOne() {
        partition.learn(List.of(row("first"), label("first"), row("second")));

        assertThat(partition.scored).map(ScoredSample::hasPrediction).containsExactly(false, true);
        assertThat(partition.scored).map(ScoredSample::getVersion).containsExactly(0L, 1L);
    }

    @Test
    void aLabelledSampleWithAnIdCountsOnceWithinTheTime() {
        Sample whole = row("r").toBuilder().setLabel(Values.of(3)).build();
        partition.learn(List.of(whole, whole, label("r")));
        assertThat(partition.info("").getSamplesLearned()).isEqualTo(1);

        idle(61_000);
        partition.learn(List.of(whole));
        assertThat(partition.info("").getSamplesLearned()).isEqualTo(2);
    }

    @Test
    void aLabelThatIsRefusedCanBeSentAgainMended() {
        Sample wrong = label("r").toBuilder().setLabel(Values.of("cat")).build();
        partition.learn(stream("", 5, 1));
        partition.learn(List.of(row("r"), wrong, label("r")));

        assertThat(partition.deadLetters).map(DeadLetter::getValue).containsExactly(wrong.toByteString());
        assertThat(partition.info("").getSamplesLearned()).isEqualTo(6);
        assertThat(partition.info("").getCounts().getJoined()).isEqualTo(1);
    }
}
