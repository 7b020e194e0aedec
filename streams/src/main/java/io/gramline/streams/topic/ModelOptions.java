package io.gramline.streams.topic;

import io.gramline.core.codec.SettingsCodec;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.v1.ModelSettings;

/** The settings of a model that concern the topology, and not the learner. */
public final class ModelOptions {
    private static final int DEFAULT_JOIN_SECONDS = 86_400;
    private static final int MAX_JOIN_SECONDS = 365 * 86_400;
    private static final int DEFAULT_KEPT_VERSIONS = 20;
    private static final int MAX_KEPT_VERSIONS = 100;

    private ModelOptions() {}

    public static int joinSeconds(ModelSettings settings) {
        return settings.hasJoinSeconds() ? settings.getJoinSeconds() : DEFAULT_JOIN_SECONDS;
    }

    public static int keptVersions(ModelSettings settings) {
        return settings.hasKeptVersions() ? settings.getKeptVersions() : DEFAULT_KEPT_VERSIONS;
    }

    /** Checks these settings and the learner's. */
    public static void check(ModelSettings settings) {
        checkRange("join_seconds", joinSeconds(settings), 1, MAX_JOIN_SECONDS);
        checkRange("kept_versions", keptVersions(settings), 2, MAX_KEPT_VERSIONS);
        checkRange("the settings' size in bytes", settings.getSerializedSize(), 0, Format.CHUNK_BYTES);
        SettingsCodec.toSettings(settings);
    }

    private static void checkRange(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw new InvalidInputException(name + " must be from " + least + " to " + most + ", not " + value);
        }
    }
}
