package io.gramline.core.tuning;

import io.gramline.core.feature.LabelCoding;
import io.gramline.core.feature.Spread;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.pipeline.Cancellation;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.regressor.Regressor;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Scaling;
import io.gramline.core.solver.Block;
import io.gramline.core.solver.LabelTreatment;
import java.util.List;

/**
 * Samples in stream order that a recipe is to be found for.
 *
 * @param labels coded, with wild ones tamed
 * @param offsets what is already known of each label
 */
record Problem(List<Observation> samples, Matrix labels, Matrix offsets, LabelTreatment treatment, boolean classifies) {
    /** What replaying the samples test-then-train gave. */
    record Replay(Matrix forecasts, double loss) {}

    static Problem of(List<Observation> samples, LabelCoding coding, Scaling scaling) {
        Matrix labels = coding.encode(samples, new Matrix(samples.size(), coding.outputs(samples)));
        for (int output = 0; output < coding.centers().length; output++) {
            Spread spread = LabelCoding.spread(samples, output);
            for (int i = 0; i < samples.size(); i++) {
                labels.set(
                        i,
                        output,
                        coding.encode(output, spread.tame(samples.get(i).label()[output])));
            }
        }
        LabelTreatment treatment = scaling == Scaling.NONE
                ? LabelTreatment.EXACT
                : coding.classifies() ? LabelTreatment.HINGED : LabelTreatment.CLIPPED;
        return new Problem(
                samples, labels, new Matrix(labels.rows(), labels.columns()), treatment, coding.classifies());
    }

    int size() {
        return samples.size();
    }

    int outputs() {
        return labels.columns();
    }

    Problem newest(int count) {
        int from = Math.max(0, size() - count);
        return from == 0
                ? this
                : new Problem(
                        samples.subList(from, size()),
                        labels.rowsFrom(from),
                        offsets.rowsFrom(from),
                        treatment,
                        classifies);
    }

    Replay replay(Recipe recipe) {
        Regressor regressor = Regressor.create(recipe, outputs());
        Matrix forecasts = new Matrix(size(), outputs());
        Block block = new Block();
        for (int start = 0; start < size(); start += block.size()) {
            Cancellation.check();
            block.reset(
                    samples.subList(
                            start, Math.min(size(), start + recipe.solver().blockSize())),
                    outputs());
            for (int row = 0; row < block.size(); row++) {
                block.labels.setRow(row, labels, start + row);
                block.offsets.setRow(row, offsets, start + row);
            }
            regressor.learn(block);
            for (int row = 0; row < block.size(); row++) {
                forecasts.setRow(start + row, block.forecasts, row);
            }
        }
        return new Replay(forecasts, loss(forecasts));
    }

    /** The mean squared error, leaving out the start, where every recipe is still ignorant. */
    double loss(Matrix forecasts) {
        int from = firstScored();
        double sum = 0;
        for (int i = from; i < size(); i++) {
            for (int output = 0; output < outputs(); output++) {
                double error = error(forecasts, i, output);
                sum += error * error;
            }
        }
        return Double.isNaN(sum) ? Double.POSITIVE_INFINITY : sum / (size() - from);
    }

    int firstScored() {
        return size() / 3;
    }

    /** A class score beyond 0 or 1 is no worse than one at that end. */
    double error(Matrix forecasts, int row, int output) {
        double forecast = forecasts.get(row, output);
        return labels.get(row, output) - (classifies ? Spread.clamp(forecast, 0, 1) : forecast);
    }
}
