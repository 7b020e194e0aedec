package io.gramline.core.tuning;

import io.gramline.core.feature.LabelCoding;
import io.gramline.core.feature.Layout;
import io.gramline.core.feature.Spread;
import io.gramline.core.history.Corrector;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Readout;
import io.gramline.core.pipeline.Pipeline;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.regressor.Regressor;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline built from recent samples, to take the running one's place if it predicts better.
 *
 * @param errors its test-then-train errors on those samples, oldest first; see {@link #errorsOf}
 */
public record Challenger(Pipeline pipeline, List<double[]> errors) {
    private static final int FEWEST_TO_BEND = 100;

    /**
     * Tunes a pipeline on the samples and teaches it them. The result depends on the arguments alone.
     *
     * @param earlier a recipe found under the same settings, to start from
     */
    public static Challenger build(Round round, List<Observation> samples, Layout layout, @Nullable Recipe earlier) {
        Settings settings = layout.settings();
        LabelCoding straight = LabelCoding.fit(samples, layout);
        boolean mayBend = settings.scaling() == Scaling.AUTO
                && !settings.leaveNothingToTune()
                && samples.size() >= FEWEST_TO_BEND;
        List<Problem> codings = Stream.of(straight, mayBend ? straight.bentFor(samples) : straight)
                .distinct()
                .map(coding -> Problem.of(round.from(), samples, coding, settings.scaling()))
                .toList();
        RecipeSearch.Found found = RecipeSearch.find(codings, settings, earlier);
        Problem problem = found.problem();
        Recipe recipe = found.recipe();
        Corrector corrector = CorrectorSearch.find(problem, recipe, settings);
        Pipeline pipeline = new Pipeline(
                Regressor.create(recipe, problem.outputs()), corrector, Readout.fresh(problem.coding()), 0);
        Challenger challenger = new Challenger(pipeline, new ArrayList<>());
        challenger.learn(samples, layout);
        return challenger;
    }

    /** A pipeline for a stream's first sample, which it has yet to learn. */
    public static Pipeline first(Observation sample, Layout layout) {
        LabelCoding labels = LabelCoding.fit(List.of(sample), layout);
        Problem problem =
                Problem.of(0, List.of(sample), labels, layout.settings().scaling());
        return new Pipeline(
                Regressor.create(FirstGuess.of(problem, layout.settings()), problem.outputs()),
                null,
                Readout.fresh(labels),
                0);
    }

    public void learn(List<Observation> samples, Layout layout) {
        pipeline.learn(
                samples, layout.classes(), (sample, prediction) -> errors.add(errorsOf(prediction, sample, layout)));
    }

    /** A regression's error in each output, or the probability that a classifier gave to the wrong classes. */
    public static double[] errorsOf(Prediction prediction, Observation sample, Layout layout) {
        double[] label = sample.label(), values = prediction.values();
        if (layout.classifies()) {
            return new double[] {label[0] < values.length ? 1 - values[(int) label[0]] : 1};
        }
        double[] errors = new double[label.length];
        for (int output = 0; output < values.length; output++) {
            errors[output] = label[output] - values[output];
        }
        return errors;
    }

    /** This challenger's squared error on the newest samples, as a share of a rival's on the same ones. */
    public double lossRatio(Round round, List<Observation> newest, List<double[]> rivalErrors, Layout layout) {
        List<double[]> own = errors.subList(errors.size() - newest.size(), errors.size());
        double ownLoss = 0, rivalLoss = 0;
        for (int output = 0; output < own.get(0).length; output++) {
            Spread spread = layout.classifies() ? new Spread(0, 1, 0, 1) : LabelCoding.spread(newest, output);
            double unit = spread.scale() > 0
                    ? spread.scale()
                    : pipeline.readout().labels().scales().get(output).scale();
            for (int i = 0; i < newest.size(); i++) {
                // A wild label is wrong for both, and would drown the difference between them.
                double label = newest.get(i).label()[output];
                if (layout.classifies() || spread.tame(label) == label) {
                    long number = round.end() - newest.size() + i;
                    double weight = number >= round.start()
                            ? Problem.HELD_OUT_WEIGHT
                            : Problem.weight(number, round.start() - round.from());
                    ownLoss += weight * squared(own.get(i)[output] / unit);
                    rivalLoss += weight * squared(rivalErrors.get(i)[output] / unit);
                }
            }
        }
        return ownLoss == rivalLoss ? 1 : ownLoss / rivalLoss;
    }

    private static double squared(double error) {
        return Math.min(error * error, 1e4);
    }
}
