package io.gramline.core.learner;

import io.gramline.core.model.Prediction;
import io.gramline.core.model.ScoreKeeper;
import io.gramline.core.model.Scores;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Generated streams, and ways to run them. */
public final class Streams {
    public static final double NOISE = 0.1;

    private Streams() {}

    /** Default settings but for a small budget, which keeps tuning quick. */
    public static Settings.Builder small() {
        return Settings.builder().budget(64);
    }

    public static double[] gaussians(Random random, int width) {
        return DoubleStream.generate(random::nextGaussian).limit(width).toArray();
    }

    public static double wave(double[] x) {
        return Math.sin(1.5 * x[0]) + 0.5 * x[1];
    }

    public static Sample sample(double[] x, double label) {
        return new Sample(Row.vector(x), Label.of(label));
    }

    public static List<Sample> generate(int count, BiFunction<Integer, Random, Sample> sample) {
        Random random = new Random(7);
        return IntStream.range(0, count).mapToObj(i -> sample.apply(i, random)).toList();
    }

    /** A noisy wave over two features; each sample is then passed through the change. */
    public static List<Sample> waves(int count, Change change) {
        return generate(count, (i, random) -> {
            double[] x = gaussians(random, 2);
            return change.apply(i, x, wave(x) + NOISE * random.nextGaussian());
        });
    }

    public interface Change {
        Sample apply(int index, double[] x, double label);
    }

    public static List<Sample> waves(int count) {
        return waves(count, (i, x, y) -> sample(x, y));
    }

    /** A daily cycle, a feature, and a level that wanders: a stream whose order matters. */
    public static List<Sample> hourly(int count) {
        double[] level = {0, 0};
        return generate(count, (i, random) -> {
            level[1] = 0.8 * level[1] + 0.1 * random.nextGaussian();
            level[0] = 0.8 * level[0] + level[1];
            double x = random.nextGaussian();
            return new Sample(
                    Row.of(Map.of("hour", i % 24, "x", x)),
                    Label.of(10 + 3 * Math.sin(i * Math.PI / 12) + x + level[0]));
        });
    }

    /** Three classes by the sign of two features, the last of which comes late. */
    public static List<Sample> colours(int count) {
        return generate(count, (i, random) -> {
            double[] x = gaussians(random, 2);
            boolean left = x[0] + 0.3 * random.nextGaussian() < 0;
            return new Sample(
                    Row.vector(x[0], i < 150 ? -Math.abs(x[1]) : x[1]),
                    Label.of(left ? "red" : i >= 150 && x[1] > 0 ? "blue" : "green"));
        });
    }

    public static Learner learn(Settings settings, List<Sample> samples) {
        Learner learner = new Learner(settings);
        samples.forEach(learner::learn);
        return learner;
    }

    /** Test-then-train predictions. */
    public static List<Prediction> forecasts(Settings settings, List<Sample> samples) {
        List<Prediction> predictions = new ArrayList<>();
        Evaluation evaluation = new Evaluation(settings, 0, 0, predictions::add);
        samples.forEach(evaluation::add);
        evaluation.finish();
        return predictions;
    }

    public static Scores scores(List<Prediction> predictions, List<Sample> samples, int from, int to) {
        ScoreKeeper keeper = new ScoreKeeper();
        IntStream.range(from, to)
                .forEach(i -> keeper.add(predictions.get(i), samples.get(i).label()));
        return keeper.scores();
    }

    /** The test-then-train error from a row on. */
    public static double rmse(Settings settings, List<Sample> samples, int from) {
        return scores(forecasts(settings, samples), samples, from, samples.size())
                .rmse()
                .orElseThrow();
    }
}
