package io.gramline.core.model;

import java.util.OptionalDouble;

/**
 * Accuracy over some samples. A regression has the first four, pooled over its outputs, and a classifier the last.
 *
 * @param r2 empty while all labels are equal
 * @param coverage the share of labels inside their interval
 */
public record Scores(
        OptionalDouble rmse,
        OptionalDouble mae,
        OptionalDouble r2,
        OptionalDouble coverage,
        OptionalDouble errorRate) {}
