package io.gramline.core.learner;

import io.gramline.core.feature.Layout;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Scoreboard;
import io.gramline.core.pipeline.Pipeline;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Scaling;
import io.gramline.core.tuning.Challenger;
import io.gramline.core.tuning.RiseDetector;
import io.gramline.core.tuning.Schedule;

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
        double[] scales = pipeline.readout().labels().scales();
        double loss = 0;
        for (int output = 0; output < made.length; output++) {
            double error = layout.classifies() ? made[output] : made[output] / scales[output];
            loss += Math.min(error * error, layout.settings().scaling() == Scaling.AUTO ? 100 : 1e250);
        }
        int lasted = errors.observe(loss, layout.classifies() ? 0.01 : 1e-6);
        if (lasted > 0) {
            drifts++;
            lastDriftAt = number;
            schedule.noteDrift(number - lasted, number, layout.settings());
        }
        if (surprises.observe(pipeline.regressor().recipe().encoder().surprises(sample.row()), RARE_SURPRISES) > 0) {
            schedule.noteNovelty(number);
        }
        return made;
    }

    /** A new pipeline has its own scale of errors and its own columns. */
    void startAfresh() {
        errors.reset();
        surprises.reset();
    }
}
