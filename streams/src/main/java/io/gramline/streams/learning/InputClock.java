package io.gramline.streams.learning;

import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Routed;
import java.util.ArrayList;
import java.util.List;

/**
 * The time up to which all of a partition's input has been read. Sources catch up at their own speeds, so it is that of
 * the slowest: a label that Kafka got in time is then never too late.
 */
final class InputClock {
    /** A source that has sent nothing for this long has nothing waiting. */
    private static final long IDLE_MS = 5000;

    private static final class Reading {
        final Position source;
        long arrivedMs, readMs;

        Reading(Position source) {
            this.source = source;
        }
    }

    private final List<Reading> readings = new ArrayList<>();
    private final long startMs;

    InputClock(long nowMs) {
        startMs = nowMs;
    }

    void read(Routed routed, long nowMs) {
        Reading reading = of(routed.getOrigin());
        reading.arrivedMs = routed.getArrivedMs();
        reading.readMs = nowMs;
    }

    private Reading of(Position origin) {
        for (Reading reading : readings) {
            if (reading.source.getTopicId() == origin.getTopicId()
                    && reading.source.getPartition() == origin.getPartition()) {
                return reading;
            }
        }
        readings.add(new Reading(origin));
        return readings.get(readings.size() - 1);
    }

    long time(long nowMs) {
        readings.removeIf(reading -> nowMs - reading.readMs >= IDLE_MS);
        // At first, a source may be waiting that has yet to send anything.
        return nowMs - startMs < IDLE_MS
                ? 0
                : readings.stream().mapToLong(reading -> reading.arrivedMs).reduce(nowMs, Math::min);
    }
}
