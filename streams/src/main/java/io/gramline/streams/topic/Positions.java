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
        Position reached = furthest.get(new SourcePartition(position));
        return reached != null && reached.getOffset() >= position.getOffset();
    }

    /** Returns false if the position had been reached before. */
    public boolean advance(Position position) {
        if (covers(position)) {
            return false;
        }
        furthest.put(new SourcePartition(position), position);
        return true;
    }

    public List<Position> toList() {
        return List.copyOf(furthest.values());
    }
}
