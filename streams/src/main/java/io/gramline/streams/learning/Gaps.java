package io.gramline.streams.learning;

import io.gramline.streams.v1.Mark;
import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Routed;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.streams.errors.StreamsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers a gap in a learner's input. Offsets alone cannot show one, since transactions and other learners take some,
 * so each record says how far back its predecessor lies. Outlives the stream threads. Thread-safe.
 */
public final class Gaps {
    private static final Logger LOG = LoggerFactory.getLogger(Gaps.class);

    /** The record after each gap for which input has been read again. */
    private final Set<Mark> rewound = ConcurrentHashMap.newKeySet();

    /**
     * Ends the thread the first time, so that a new one reads on from the last commit. A gap that is still there then
     * lies in the topic itself, or before that commit.
     */
    void found(int partition, Routed next, long reached) {
        Position origin = next.getOrigin();
        String gap = "learner partition %d has missed records from offsets %d to %d of partition %d of its %s source"
                .formatted(
                        partition,
                        reached + 1,
                        origin.getOffset() - next.getStride(),
                        origin.getPartition(),
                        next.getSource().name().replace("SOURCE_", "").toLowerCase(Locale.ROOT));
        if (rewound.add(
                Mark.newBuilder().setDestination(partition).setPosition(origin).build())) {
            throw new StreamsException(gap);
        }
        LOG.error("RECORDS LOST: {}, unless they were dead-lettered as unreadable; learning goes on", gap);
    }
}
