package io.gramline.core.learner;

import io.gramline.core.feature.Encoder;
import io.gramline.core.feature.LabelScale;
import io.gramline.core.feature.Layout;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Scoreboard;
import io.gramline.core.pipeline.Pipeline;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Scaling;
import io.gramline.core.tuning.Challenger;
import io.gramline.core.tuning.RiseDetector;
import io.gramline.core.tuning.Round;
import io.gramline.core.tuning.Schedule;
import java.util.List;

/** Follows a learner's test-then-train predictions: keeps their scores, and tells the schedule of changes. */
public final class Watch {
    /** Values without a column count as a rise once they are this common. */
    private static final double RARE_SURPRISES = 0.01;

    private final Scoreboard scoreboard;
    private final RiseDetector errors, surprises;
    private long drifts, lastDriftAt;

    public Watch(Scoreboard scoreboard, RiseDetector errors, RiseDetector surprises, long drifts, long lastDriftAt) {
        this.scoreboard = scoreboard;
        this.errors = errors;
        this.surprises = surprises;
        this.drifts = drifts;
        this.lastDriftAt = lastDriftAt;
    }

    public Scoreboard scoreboard() {
        return scoreboard;
    }

    public RiseDetector errors() {
        return errors;
    }

    public RiseDetector surprises() {
        return surprises;
    }

    public long drifts() {
        return drifts;
    }

    public long lastDriftAt() {
        return lastDriftAt;
    }

    /** Takes note of sample number {@code number}, and returns the errors made on it. */
    double[] observe(
            long number,
            Observation sample,
            Prediction prediction,
            Layout layout,
            Pipeline pipeline,
            Schedule schedule) {
        scoreboard.add(prediction, sample.label(), layout.classifies());
        double[] made = Challenger.errorsOf(prediction, sample, layout);
        int lasted = errors.observe(loss(made, layout, pipeline), layout.classifies() ? 0.01 : 1e-6);
        if (lasted > 0) {
            drifts++;
            lastDriftAt = number;
            scoreboard.trace().markDrift(number);
            schedule.noteDrift(number - lasted, number, layout.settings());
        }
        if (surprises.observe(pipeline.regressor().recipe().encoder().surprises(sample.row()), RARE_SURPRISES) > 0) {
            schedule.noteNovelty(number);
        }
        return made;
    }

    private static double loss(double[] made, Layout layout, Pipeline pipeline) {
        List<LabelScale> scales = pipeline.readout().labels().scales();
        double loss = 0;
        for (int output = 0; output < made.length; output++) {
            double error = layout.classifies()
                    ? made[output]
                    : made[output] / scales.get(output).scale();
            loss += Math.min(error * error, layout.settings().scaling() == Scaling.AUTO ? 100 : 1e250);
        }
        return loss;
    }

    /** A new pipeline has its own errors and its own columns, and what it made of these samples is now the norm. */
    void follow(Pipeline pipeline, Round round, List<Observation> samples, List<double[]> made, Layout layout) {
        scoreboard.trace().markRetuning(round.end());
        if (round.reason() == Round.Reason.RESTART) {
            errors.confirm();
        }
        Encoder encoder = pipeline.regressor().recipe().encoder();
        errors.start(
                made.size(),
                made.stream()
                        .mapToDouble(each -> loss(each, layout, pipeline))
                        .average()
                        .orElse(0));
        surprises.start(
                samples.size(),
                samples.stream()
                        .mapToInt(sample -> encoder.surprises(sample.row()))
                        .average()
                        .orElse(0));
    }
}
