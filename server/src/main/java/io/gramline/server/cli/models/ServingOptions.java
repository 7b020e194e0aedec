package io.gramline.server.cli.models;

import io.gramline.v1.ModelSettings;
import picocli.CommandLine.Option;

/** The settings of a model that only a server has. */
public final class ServingOptions {
    private final ModelSettings.Builder given = ModelSettings.newBuilder();

    @Option(
            names = "--fallback",
            order = 13,
            description = "Answer for keys without samples from a learner of all keys.")
    void fallback(boolean on) {
        given.setFallback(on);
    }

    @Option(
            names = "--join-seconds",
            order = 14,
            paramLabel = "N",
            description = "How long a row waits for its label. Default: 86400.")
    void joinSeconds(int seconds) {
        given.setJoinSeconds(seconds);
    }

    @Option(
            names = "--kept-versions",
            order = 15,
            paramLabel = "N",
            description = "Versions kept for pinning and rolling back. Default: 20.")
    void keptVersions(int versions) {
        given.setKeptVersions(versions);
    }

    public ModelSettings addTo(ModelSettings settings) {
        return settings.toBuilder().mergeFrom(given.build()).build();
    }
}
