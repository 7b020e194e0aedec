package io.gramline.core.model;

/**
 * What has happened to a learner so far. Sample numbers are 0 for "never".
 *
 * @param scoreboard a copy that no learner changes
 */
public record Progress(
        long samplesLearned,
        Scoreboard scoreboard,
        long drifts,
        long lastDriftAt,
        long tuningRounds,
        long lastRetunedAt,
        long refactorisations) {}
