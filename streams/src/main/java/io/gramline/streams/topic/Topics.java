package io.gramline.streams.topic;

import java.util.List;

/** The names of one installation's topics. */
public record Topics(String prefix) {
    /** The name of the repartition, within the application. */
    public static final String REPARTITION = "routed";

    /** The name of the learners' store, within the application. */
    public static final String STORE = "state";

    public String samples() {
        return prefix + "-samples";
    }

    public String samplesJson() {
        return prefix + "-samples-json";
    }

    /** What the learners read. */
    public List<String> sources() {
        return List.of(samples(), samplesJson(), control());
    }

    public String predictions() {
        return prefix + "-predictions";
    }

    public String predictionsJson() {
        return prefix + "-predictions-json";
    }

    public String deadLetters() {
        return prefix + "-dead-letters";
    }

    public String control() {
        return prefix + "-control";
    }

    public String snapshots() {
        return prefix + "-snapshots";
    }

    public String exports() {
        return prefix + "-exports";
    }

    public String replays() {
        return prefix + "-replays";
    }

    /** The learners' application id and consumer group. */
    public String application() {
        return prefix + "-learner";
    }

    /** Kafka Streams creates this one. */
    public String changelog() {
        return application() + "-" + STORE + "-changelog";
    }

    /** Kafka Streams creates and purges this one. */
    public String routed() {
        return application() + "-" + REPARTITION + "-repartition";
    }
}
