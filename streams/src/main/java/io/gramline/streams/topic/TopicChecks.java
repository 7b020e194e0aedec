package io.gramline.streams.topic;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refuses topics that would lose a sample or a model, or stop the learners, whoever created them. */
final class TopicChecks {
    private static final Logger LOG = LoggerFactory.getLogger(TopicChecks.class);
    /** Kafka's default is a little more. */
    private static final int RECORD_BYTES = 1_000_000;

    private TopicChecks() {}

    static void check(Admin admin, Layout layout, Map<String, TopicDescription> found)
            throws ExecutionException, InterruptedException {
        Topics topics = layout.topics();
        for (String name : List.of(topics.routed(), topics.changelog())) {
            TopicDescription topic = found.get(name);
            if (topic != null && topic.partitions().size() != layout.partitions()) {
                throw new InvalidConfigurationException("topic " + topics.snapshots() + " has " + layout.partitions()
                        + " partitions and " + name + " has "
                        + topic.partitions().size()
                        + "; they must be equal, and cannot change once learners have run");
            }
        }
        List<ConfigResource> resources = found.keySet().stream()
                .sorted()
                .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                .toList();
        Map<ConfigResource, KafkaFuture<Config>> configs =
                admin.describeConfigs(resources).values();
        for (ConfigResource topic : resources) {
            try {
                Config config = Objects.requireNonNull(configs.get(topic)).get();
                check(topics, topic.name(), config);
                if (topics.sources().contains(topic.name())) {
                    UnpackedLimit.ensure(admin, topic, config);
                }
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof AuthorizationException)) {
                    throw e;
                }
                LOG.warn("The settings of topic {} are unchecked, since DescribeConfigs is not allowed", topic.name());
            }
        }
    }

    private static void check(Topics topics, String name, Config config) {
        if (List.of(topics.snapshots(), topics.changelog(), topics.replays()).contains(name)) {
            require(name, config, "cleanup.policy", "compact", "retention would remove models and their state");
        } else if (topics.sources().contains(name)
                || List.of(topics.routed(), topics.deadLetters(), topics.exports())
                        .contains(name)) {
            require(name, config, "cleanup.policy", "delete", "compaction would remove records that nobody has read");
        }
        if (name.equals(topics.routed())) {
            for (String retention : List.of("retention.ms", "retention.bytes")) {
                require(name, config, retention, "-1", "retention would remove samples before they are learnt");
            }
        }
        ConfigEntry largest = config.get("max.message.bytes");
        boolean usersWrite = name.equals(topics.samples()) || name.equals(topics.samplesJson());
        if (!usersWrite && largest != null && Long.parseLong(largest.value()) < RECORD_BYTES) {
            throw refusal(name, largest, "a large record would stop the learners", RECORD_BYTES + " or more");
        }
    }

    private static void require(String topic, Config config, String setting, String wanted, String harm) {
        ConfigEntry entry = config.get(setting);
        if (entry != null && !wanted.equals(entry.value())) {
            throw refusal(topic, entry, harm, wanted);
        }
    }

    private static InvalidConfigurationException refusal(String topic, ConfigEntry entry, String harm, String wanted) {
        return new InvalidConfigurationException("topic " + topic + " has " + entry.name() + "=" + entry.value()
                + ", so " + harm + "; set it to " + wanted);
    }
}
