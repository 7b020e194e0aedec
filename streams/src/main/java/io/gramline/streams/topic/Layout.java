package io.gramline.streams.topic;

import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.Position;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;

/**
 * The topics as they are on one cluster.
 *
 * @param partitions the number of learner partitions, which is that of the snapshots topic
 * @param topicIds an id for each source topic, by name
 */
public record Layout(Topics topics, int partitions, Map<String, Long> topicIds) {

    /** The learner partition of a model and key. State lives where this says, so it can never change. */
    public int destination(String model, String key) {
        return destination(recordKey(model, key));
    }

    public int destination(byte[] recordKey) {
        return Utils.toPositive(Utils.murmur2(recordKey)) % partitions;
    }

    public List<Integer> destinations(Command command) {
        return command.hasKey()
                ? List.of(destination(command.getModel(), command.getKey()))
                : IntStream.range(0, partitions).boxed().toList();
    }

    /** Unambiguous, since a model's name has no slash. */
    public static byte[] recordKey(String model, String key) {
        return (model + "/" + key).getBytes(StandardCharsets.UTF_8);
    }

    public Position position(String topic, int partition, long offset) {
        return Position.newBuilder()
                .setTopicId(Objects.requireNonNull(topicIds.get(topic), topic))
                .setPartition(partition)
                .setOffset(offset)
                .build();
    }
}
