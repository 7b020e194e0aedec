package io.gramline.streams.topic;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the brokers refuse a compressed record that unpacks to more than they would take uncompressed. A consumer
 * allocates whatever size a record claims, so only the broker can keep one from the learners.
 */
public final class UnpackedLimit {
    public static final String SETTING = TopicConfig.MAX_DECOMPRESSED_MESSAGE_BYTES_CONFIG;
    public static final String BYTES = Integer.toString(1 << 20);

    private static final Logger LOG = LoggerFactory.getLogger(UnpackedLimit.class);

    private UnpackedLimit() {}

    /** Leaves a limit that someone has chosen. It is not part of a topic's creation, which older brokers would refuse. */
    static void ensure(Admin admin, ConfigResource topic, Config config) throws InterruptedException {
        ConfigEntry entry = config.get(SETTING);
        if (entry != null && !entry.isDefault()) {
            return;
        }
        AlterConfigOp limit = new AlterConfigOp(new ConfigEntry(SETTING, BYTES), AlterConfigOp.OpType.SET);
        try {
            admin.incrementalAlterConfigs(Map.of(topic, List.of(limit))).all().get();
        } catch (ExecutionException e) {
            LOG.warn(
                    "Cannot set {} on topic {}, so one compressed record that unpacks to more than the heap would stop the learners: {}",
                    SETTING,
                    topic.name(),
                    e.getMessage());
        }
    }
}
