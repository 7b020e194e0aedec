package io.gramline.core.learner;

import io.gramline.core.feature.Layout;
import io.gramline.core.pipeline.Pipeline;
import io.gramline.core.tuning.Round;
import io.gramline.core.tuning.Schedule;
import org.jspecify.annotations.Nullable;

/**
 * All that a learner knows, in the form that is stored. It shares the learner's parts.
 *
 * @param pipeline null before the first sample
 * @param learnt how many samples the pipeline has learnt; the rest are the open block
 * @param round the round of tuning under way
 * @param roundClasses how many classes were known when it started
 * @param pastRefactorisations those of pipelines that have been replaced
 */
public record LearnerState(
        Layout layout,
        RecentSamples recent,
        @Nullable Pipeline pipeline,
        long learnt,
        Watch watch,
        Schedule schedule,
        @Nullable Round round,
        int roundClasses,
        long tuningRounds,
        long lastRetunedAt,
        long pastRefactorisations) {}
