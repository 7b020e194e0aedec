package io.gramline.streams.client;

import io.gramline.streams.RefusedException;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps a command from overtaking the samples that were sent before it, which would let them revive a deleted model or
 * poison one that was rolled back.
 */
final class RoutingLag {
    private static final Duration PAUSE = Duration.ofMillis(20);
    /** The routers commit nothing past records that were all aborted, so a lag that stands still is looked into. */
    private static final Duration STANDSTILL = Duration.ofSeconds(2);

    private final UnreadRecords unread;
    private final Topics topics;

    RoutingLag(KafkaClients clients, Admin admin, Topics topics) {
        unread = new UnreadRecords(clients, admin, topics);
        this.topics = topics;
    }

    /** Returns once the samples that Kafka has now are in the learners' input. */
    void awaitNone() {
        Map<TopicPartition, ListOffsetsResultInfo> ends = unread.ends(List.of(topics.samples(), topics.samplesJson()));
        List<UnreadRecords.Range> before = List.of();
        long movedAt = System.nanoTime();
        boolean lookedInto = false;
        for (List<UnreadRecords.Range> lag = unread.before(ends); !lag.isEmpty(); lag = unread.before(ends)) {
            if (!lag.equals(before)) {
                before = lag;
                movedAt = System.nanoTime();
                lookedInto = false;
            }
            long stillNanos = System.nanoTime() - movedAt;
            if (!lookedInto && stillNanos > STANDSTILL.toNanos()) {
                if (lag.stream().noneMatch(unread::holdsRecords)) {
                    return;
                }
                lookedInto = true;
            }
            if (stillNanos > CommandSender.PATIENCE.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                throw new RefusedException(
                        RefusedException.Code.UNAVAILABLE,
                        "no learner is reading the samples that came before this command, so nothing was changed; try again once one is running");
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
