package io.gramline.core.model;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A learner's test-then-train accuracy beside two naive rules: the previous label, and the mean or most frequent
 * one. Samples are counted in spans; the last whole span and the open one are "recent".
 */
public final class Scoreboard {
    private static final int SPAN = 400;
    private static final int MODEL = 0, PREVIOUS = 1, USUAL = 2, RULES = 3;
    private static final int OLD = 0, LAST = RULES, OPEN = 2 * RULES;

    /** Accuracy of the model, and of the better naive rule, over the same samples. */
    public record Accuracy(long samples, Scores model, Scores baseline) {}

    /** For the old, the last and the open span, a keeper for each rule. */
    private final ScoreKeeper[] keepers =
            Stream.generate(ScoreKeeper::new).limit(3 * RULES).toArray(ScoreKeeper[]::new);

    private double[] previous = {};

    /** A regression's mean labels, or how often each class has come. */
    private double[] usual = {};

    private long seen;

    private ErrorTrace trace = new ErrorTrace();
    private LatestOutcomes latest = new LatestOutcomes();

    public void add(Prediction prediction, double[] label, boolean classifies) {
        if (prediction.isKnown() && classifies) {
            scoreClass(prediction, label[0]);
        } else if (prediction.isKnown()) {
            scoreNumbers(prediction, label);
        }
        remember(label, classifies);
        for (int rule = 0; seen % SPAN == 0 && rule < RULES; rule++) {
            keepers[OLD + rule].merge(keepers[LAST + rule]);
            keepers[LAST + rule] = keepers[OPEN + rule];
            keepers[OPEN + rule] = new ScoreKeeper();
        }
    }

    private void scoreClass(Prediction prediction, double label) {
        int best = prediction.best();
        addToTrace(
                keepers[OPEN + MODEL].addClass(best == label),
                keepers[OPEN + PREVIOUS].addClass(previous[0] == label),
                keepers[OPEN + USUAL].addClass(mostFrequent() == label));
        latest.add(seen + 1, label, best, prediction.values()[best], prediction.values()[best]);
    }

    private void scoreNumbers(Prediction prediction, double[] label) {
        addToTrace(
                keepers[OPEN + MODEL].addNumbers(prediction.values(), prediction.intervals(), label),
                keepers[OPEN + PREVIOUS].addNumbers(previous, List.of(), label),
                keepers[OPEN + USUAL].addNumbers(usual, List.of(), label));
        Interval interval = prediction.intervals().get(0);
        latest.add(seen + 1, label[0], prediction.values()[0], interval.lower(), interval.upper());
    }

    /** The trace's baseline is the rule that has lately been better. */
    private void addToTrace(double modelLoss, double previousLoss, double usualLoss) {
        trace.add(seen + 1, modelLoss, recentLoss(PREVIOUS) < recentLoss(USUAL) ? previousLoss : usualLoss);
    }

    private double recentLoss(int rule) {
        return keepers[LAST + rule].loss() + keepers[OPEN + rule].loss();
    }

    private void remember(double[] label, boolean classifies) {
        seen++;
        previous = label;
        int needed = classifies ? (int) label[0] + 1 : label.length;
        if (usual.length < needed) {
            usual = Arrays.copyOf(usual, needed);
        }
        if (classifies) {
            usual[needed - 1]++;
        }
        for (int output = 0; output < label.length && !classifies; output++) {
            usual[output] += label[output] / seen - usual[output] / seen;
        }
    }

    private int mostFrequent() {
        int best = 0;
        for (int i = 1; i < usual.length; i++) {
            best = usual[i] > usual[best] ? i : best;
        }
        return best;
    }

    public ErrorTrace trace() {
        return trace;
    }

    /** The last few samples, oldest first. */
    public List<Outcome> latest() {
        return latest.upTo(seen);
    }

    public Accuracy overall() {
        return since(OLD, List.of(this));
    }

    /** Over the last 400 to 800 samples. */
    public Accuracy recent() {
        return since(LAST, List.of(this));
    }

    /** The recent samples of several learners, pooled. */
    public static Accuracy recent(List<Scoreboard> boards) {
        return since(LAST, boards);
    }

    private static Accuracy since(int firstSpan, List<Scoreboard> boards) {
        ScoreKeeper[] sums = Stream.generate(ScoreKeeper::new).limit(RULES).toArray(ScoreKeeper[]::new);
        for (Scoreboard board : boards) {
            for (int i = firstSpan; i < board.keepers.length; i++) {
                sums[i % RULES].merge(board.keepers[i]);
            }
        }
        ScoreKeeper baseline = sums[PREVIOUS].loss() < sums[USUAL].loss() ? sums[PREVIOUS] : sums[USUAL];
        return new Accuracy(sums[MODEL].samples(), sums[MODEL].scores(), baseline.scores());
    }

    public Scoreboard copy() {
        return fromNumbers(toNumbers());
    }

    /** The stored form. */
    public List<double[]> toNumbers() {
        return Stream.of(
                        Stream.of(new double[] {(double) seen}, previous, usual),
                        Arrays.stream(keepers).map(ScoreKeeper::toNumbers),
                        Stream.<double[]>of(latest.toNumbers()),
                        trace.toNumbers().stream())
                .flatMap(part -> part)
                .toList();
    }

    public static Scoreboard fromNumbers(List<double[]> numbers) {
        Scoreboard board = new Scoreboard();
        board.seen = (long) numbers.get(0)[0];
        board.previous = numbers.get(1);
        board.usual = numbers.get(2).clone();
        Arrays.setAll(board.keepers, i -> ScoreKeeper.fromNumbers(numbers.get(3 + i)));
        List<double[]> optional = numbers.subList(3 + board.keepers.length, numbers.size());
        if (!optional.isEmpty()) {
            board.latest = LatestOutcomes.fromNumbers(optional.get(0));
            board.trace = ErrorTrace.fromNumbers(optional.subList(1, optional.size()));
        }
        return board;
    }
}
