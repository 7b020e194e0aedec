package io.gramline.streams.topic;

import io.gramline.streams.v1.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The furthest position reached in each source partition. Not thread-safe. */
public final class Positions {
    private record SourcePartition(long topicId, int partition) {
        SourcePartition(Position position) {
            this(position.getTopicId(), position.getPartition());
        }
    }

    private final Map<SourcePartition, Position> furthest = new HashMap<>();

    public Positions(List<Position> positions) {
        positions.forEach(this::advance);
    }

    public boolean covers(Position position) {
        return reached(position) >= position.getOffset();
    }

    /** The furthest offset in a position's source partition, or -1. */
    public long reached(Position position) {
        Position reached = furthest.get(new SourcePartition(position));
        return reached == null ? -1 : reached.getOffset();
    }

    /** Returns false if the position had been reached before. */
    public boolean advance(Position position) {
        SourcePartition source = new SourcePartition(position);
        Position before = furthest.put(source, position);
        if (before != null && before.getOffset() >= position.getOffset()) {
            furthest.put(source, before);
            return false;
        }
        return true;
    }

    public List<Position> toList() {
        return List.copyOf(furthest.values());
    }
}
