package io.gramline.streams.topic;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.ThreadUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the place of retention for the embedded broker's source topics. It removes only what the routers have passed
 * on, so no sample expires unlearnt and none piles up.
 */
public final class SourceTrimmer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SourceTrimmer.class);
    private static final long PAUSE_SECONDS = 10;
    /** Left in each partition, for those who want to see what came. */
    private static final long KEPT_RECORDS = 100_000;

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(ThreadUtils.createThreadFactory("gramline-trimmer", true));

    public SourceTrimmer(Admin admin, Topics topics) {
        var unused = thread.scheduleWithFixedDelay(
                () -> trim(admin, topics), PAUSE_SECONDS, PAUSE_SECONDS, TimeUnit.SECONDS);
    }

    private static void trim(Admin admin, Topics topics) {
        try {
            Map<TopicPartition, RecordsToDelete> spent = new HashMap<>();
            admin.listConsumerGroupOffsets(topics.application())
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .forEach((partition, routed) -> {
                        // Commands are of no use to readers, and the pieces of an import are large.
                        long kept = partition.topic().equals(topics.control()) ? 0 : KEPT_RECORDS;
                        if (routed != null
                                && routed.offset() > kept
                                && topics.sources().contains(partition.topic())) {
                            spent.put(partition, RecordsToDelete.beforeOffset(routed.offset() - kept));
                        }
                    });
            admin.deleteRecords(spent).all().get();
        } catch (ExecutionException e) {
            LOG.warn("Cannot remove the samples that were learnt, and will try again: {}", e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
