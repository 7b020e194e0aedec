package io.gramline.server.faults;

import static org.awaitility.Awaitility.await;

import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/** Reads dead letters as a user's consumer would. */
final class DeadLetterValues {
    private DeadLetterValues() {}

    /** All that there are, in hexadecimal, once there are at least so many. */
    static List<String> read(KafkaClients clients, int least) {
        List<String> values = new ArrayList<>();
        TopicPartition partition = new TopicPartition(new Topics("gramline").deadLetters(), 0);
        try (Consumer<String, byte[]> consumer = clients.consumer()) {
            consumer.assign(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            await().atMost(Node.PATIENCE)
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        consumer.poll(Duration.ofMillis(100))
                                .forEach(record -> values.add(HexFormat.of().formatHex(record.value())));
                        return consumer.position(partition) >= end && values.size() >= least;
                    });
        }
        return values;
    }
}
