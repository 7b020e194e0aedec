package io.gramline.core.tuning;

import io.gramline.core.feature.LabelCoding;
import io.gramline.core.feature.LabelScale;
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
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;

/**
 * Samples in stream order that a recipe is to be found for.
 *
 * @param firstNumber how many samples of the stream came before them
 * @param labels coded, with wild ones tamed
 * @param offsets what is already known of each label
 */
record Problem(
        long firstNumber,
        List<Observation> samples,
        Matrix labels,
        Matrix offsets,
        LabelTreatment treatment,
        LabelCoding coding) {
    private static final int SAMPLES_PER_HELD_OUT = 8;
    static final int HELD_OUT_WEIGHT = 7;

    /** What replaying the samples test-then-train gave. */
    record Replay(Matrix forecasts, double loss) {}

    static Problem of(long firstNumber, List<Observation> samples, LabelCoding coding, Scaling scaling) {
        Matrix labels = coding.encode(samples, new Matrix(samples.size(), coding.outputs(samples)));
        for (int output = 0; output < coding.scales().size(); output++) {
            double[] tamed = LabelCoding.tamed(samples, output);
            for (int i = 0; i < samples.size(); i++) {
                labels.set(i, output, coding.scales().get(output).encode(tamed[i]));
            }
        }
        LabelTreatment treatment = scaling == Scaling.NONE
                ? LabelTreatment.EXACT
                : coding.classifies() ? LabelTreatment.HINGED : LabelTreatment.CLIPPED;
        return new Problem(
                firstNumber, samples, labels, new Matrix(labels.rows(), labels.columns()), treatment, coding);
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
                        firstNumber + from,
                        samples.subList(from, size()),
                        labels.rowsFrom(from),
                        offsets.rowsFrom(from),
                        treatment,
                        coding);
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

    /** The mean squared error in standardised labels, leaving out the start, where every recipe is still ignorant. */
    private double loss(Matrix forecasts) {
        double loss = 0;
        for (int output = 0; output < outputs(); output++) {
            int column = output;
            double coded = meanSquare(i -> error(forecasts, i, column));
            LabelScale scale = coding.classifies() ? null : coding.scales().get(output);
            loss += scale == null || scale.vertex() == 0
                    ? coded
                    : meanSquare(i -> scale.straighten(labels.get(i, column))
                            - scale.straighten(forecasts.get(i, column))
                            - scale.lift(coded));
        }
        return Double.isNaN(loss) ? Double.POSITIVE_INFINITY : loss;
    }

    private double meanSquare(IntToDoubleFunction error) {
        double sum = 0, weights = 0;
        for (int i = firstScored(); i < size(); i++) {
            double value = error.applyAsDouble(i), weight = weight(firstNumber + i, size());
            sum += weight * value * value;
            weights += weight;
        }
        return sum / weights;
    }

    /**
     * A rich metric has so many parameters that it flatters the samples that it was fitted on. So some are kept from it,
     * the same ones in every round, and count more in every comparison. They are drawn so as to follow no season.
     */
    static boolean isHeldOut(long number) {
        return new SplittableRandom(number).nextInt(SAMPLES_PER_HELD_OUT) == 0;
    }

    static double weight(long number, long samples) {
        return samples >= RecipeSearch.FEWEST_FOR_RICH_METRIC && isHeldOut(number) ? HELD_OUT_WEIGHT : 1;
    }

    int firstScored() {
        return size() / 3;
    }

    /** A class score beyond 0 or 1 is no worse than one at that end. */
    double error(Matrix forecasts, int row, int output) {
        double forecast = forecasts.get(row, output);
        return labels.get(row, output) - (coding.classifies() ? Spread.clamp(forecast, 0, 1) : forecast);
    }
}
