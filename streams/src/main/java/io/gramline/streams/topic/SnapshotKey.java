package io.gramline.streams.topic;

import java.util.Arrays;
import java.util.Optional;

/**
 * The record key of the snapshots topic, written {@code KIND/model/key}. Chunks put their snapshot's name and their
 * index in the place of the model and the key.
 */
public record SnapshotKey(Kind kind, String model, String key) {

    /** The names are stored. */
    public enum Kind {
        DEFINITION,
        STATUS,
        MODEL,
        UNCERTAINTY,
        CHUNK,
        PROGRESS,
        PARTITION,
        OUTCOME
    }

    public static SnapshotKey chunk(String name, int index) {
        return new SnapshotKey(Kind.CHUNK, name, Integer.toString(index));
    }

    /** Empty for a kind of record that this release does not know. */
    public static Optional<SnapshotKey> parse(String text) {
        String[] parts = text.split("/", 3);
        return Arrays.stream(Kind.values())
                .filter(kind -> parts.length == 3 && kind.name().equals(parts[0]))
                .findFirst()
                .map(kind -> new SnapshotKey(kind, parts[1], parts[2]));
    }

    public String text() {
        return kind.name() + "/" + model + "/" + key;
    }
}
