package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.server.Samples;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Policy;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.Sample;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The largest budget and too many keys, on real heaps and Kafka's default limit of 1 MiB a record. */
class LargeModelFaults {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    @Test
    void budget4096IsServedAndRestoredInAHeapOf2Gb() throws Exception {
        ModelSettings settings = Samples.FIXED.toBuilder()
                .setBudget(4096)
                .setSigma(0.1)
                .setPolicy(Policy.POLICY_WINDOW)
                .build();
        List<Sample> samples = Samples.stream("large", "", 4200, 1);
        try (Node server = Node.server(directory).start("-Xmx2g")) {
            server.awaitAnswer().create("large", settings);
            server.learn(samples.subList(0, 4100));
            assertThat(server.info("large", "").getSupportPoints()).isEqualTo(4096);
            PredictResponse before = server.predict("large", "", Load.PROBE);

            server.kill();
            server.start("-Xmx2g").awaitAnswer();
            assertThat(server.predict("large", "", Load.PROBE).getPredictions(0).getValue())
                    .isCloseTo(before.getPredictions(0).getValue(), within(1e-9));
            server.learn(samples.subList(4100, 4200));
            assertThat(server.info("large", "").getSamplesLearned()).isEqualTo(4200);
            assertThat(server.predict("large", "", Load.PROBE).getPredictions(0).getValue())
                    .isCloseTo(Load.undisturbed(settings, samples), within(1e-6));
            assertThat(server.log()).doesNotContain("A learner thread failed", "OutOfMemory");
        }
    }

    @Test
    void moreKeysThanAHeapOf512MbHoldsAreDeadLettered() throws Exception {
        int keys = 250;
        int each = 520;
        try (Node server = Node.server(directory).start()) {
            server.awaitAnswer()
                    .create("many", Samples.FIXED.toBuilder().setBudget(512).build());
            IntStream.range(0, keys)
                    .mapToObj(key -> server.send(Samples.stream("many", "k" + key, each, key)))
                    .toList()
                    .forEach(server::awaitLearned);
            ModelInfo info = server.info("many", "");
            long refused = DeadLetterValues.read(new KafkaClients(server.kafka(), Map.of()), 1)
                    .size();
            System.out.printf(
                    "%d keys learnt %d samples, and %d were refused%n",
                    info.getKeys(), info.getSamplesLearned(), refused);
            assertThat(info.getSamplesLearned() + refused).isEqualTo((long) keys * each);

            server.kill();
            server.start().awaitAnswer().learn(Samples.stream("many", "k0", 10, -1));
            assertThat(server.info("many", "k0").getSamplesLearned()).isEqualTo(each + 10);
            assertThat(server.log()).doesNotContain("OutOfMemory");
        }
    }
}
