package io.gramline.streams.topic;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topics that are missing, with the cluster's own replication, and checks them all. */
public final class TopicSetup {
    /** Restoring reads a whole topic and compaction skips the open segment, so segments are small. */
    public static final Map<String, String> COMPACTED = Map.of(
            "cleanup.policy", "compact",
            "segment.bytes", Integer.toString(32 << 20),
            "min.cleanable.dirty.ratio", "0.3");

    private static final int LEARNER_PARTITIONS = 4;

    /** Retention then counts from arrival, however old the time that a producer gave. */
    private static final Map<String, String> SOURCE = Map.of("message.timestamp.type", "LogAppendTime");

    private static final Map<String, String> SHORT_LIVED = Map.of("retention.ms", "3600000", "segment.ms", "600000");
    private static final int DESCRIBE_TRIES = 100;

    private TopicSetup() {}

    /** Where a {@link SourceTrimmer} will run, the source topics are created with no retention. */
    public static Layout ensure(Admin admin, Topics topics, boolean trimmed)
            throws ExecutionException, InterruptedException {
        Map<String, String> source = new HashMap<>(SOURCE);
        if (trimmed) {
            source.putAll(Map.of("retention.ms", "-1", "retention.bytes", "-1"));
        }
        // One partition keeps samples in the order sent, whatever their record keys.
        List<NewTopic> wanted = List.of(
                topic(topics.samples(), 1, source),
                topic(topics.samplesJson(), 1, source),
                topic(topics.control(), 1, source),
                topic(topics.predictions(), 1, Map.of()),
                topic(topics.predictionsJson(), 1, Map.of()),
                topic(topics.deadLetters(), 1, Map.of()),
                topic(topics.exports(), 1, SHORT_LIVED),
                topic(topics.replays(), 1, COMPACTED),
                topic(topics.snapshots(), LEARNER_PARTITIONS, COMPACTED));
        Set<String> present = admin.listTopics().names().get();
        List<NewTopic> missing =
                wanted.stream().filter(topic -> !present.contains(topic.name())).toList();
        for (KafkaFuture<Void> creation : admin.createTopics(missing).values().values()) {
            try {
                creation.get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
        Stream<String> ofStreams =
                Stream.of(topics.routed(), topics.changelog()).filter(present::contains);
        List<String> names =
                Stream.concat(wanted.stream().map(NewTopic::name), ofStreams).toList();
        Map<String, TopicDescription> found =
                onceKnown(() -> admin.describeTopics(names).allTopicNames().get());
        Map<String, Long> ids = new HashMap<>();
        found.forEach((name, topic) -> ids.put(name, topic.topicId().getLeastSignificantBits()));
        int partitions = Objects.requireNonNull(found.get(topics.snapshots()))
                .partitions()
                .size();
        Layout layout = new Layout(topics, partitions, Map.copyOf(ids));
        return onceKnown(() -> {
            TopicChecks.check(admin, layout, found);
            return layout;
        });
    }

    private interface Query<T> {
        T get() throws ExecutionException, InterruptedException;
    }

    /** A new topic takes a moment to reach every broker. */
    private static <T> T onceKnown(Query<T> query) throws ExecutionException, InterruptedException {
        for (int tries = 1; ; tries++) {
            try {
                return query.get();
            } catch (ExecutionException e) {
                if (tries == DESCRIBE_TRIES || !(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
                Thread.sleep(100);
            }
        }
    }

    private static NewTopic topic(String name, int partitions, Map<String, String> config) {
        Map<String, String> settings = new HashMap<>(config);
        settings.putIfAbsent("cleanup.policy", "delete");
        return new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(settings);
    }
}
