package io.gramline.streams.topic;

import io.gramline.core.codec.ReportCodec;
import io.gramline.core.model.ScoreKeeper;
import io.gramline.core.sample.Label;
import io.gramline.streams.v1.KeyTally;
import io.gramline.v1.Prediction;
import io.gramline.v1.Scores;
import java.util.Arrays;
import java.util.List;

/** The error of the predictions that were really served, as a key's tally holds it. */
public final class ServedErrors {
    private ServedErrors() {}

    /** Skips a label of another shape than the prediction, which the learner will refuse. */
    public static void add(KeyTally.Builder tally, Prediction prediction, Label label) {
        ScoreKeeper keeper = keeper(tally.getServedList());
        double[] values = prediction.getValuesCount() > 0
                ? toArray(prediction.getValuesList())
                : new double[] {prediction.getValue()};
        if (prediction.hasLabel() && (!label.isNumeric() || label.numbers().length == 1)) {
            keeper.addClass(prediction.getLabel().equals(label.className()));
        } else if (label.isNumeric() && label.numbers().length == values.length) {
            keeper.addNumbers(values, List.of(), label.numbers());
        }
        tally.clearServed();
        Arrays.stream(keeper.toNumbers()).forEach(tally::addServed);
    }

    public static Scores scores(List<KeyTally> tallies) {
        ScoreKeeper total = new ScoreKeeper();
        tallies.forEach(tally -> total.merge(keeper(tally.getServedList())));
        return ReportCodec.toMessage(total.scores());
    }

    private static ScoreKeeper keeper(List<Double> sums) {
        return sums.isEmpty() ? new ScoreKeeper() : ScoreKeeper.fromNumbers(toArray(sums));
    }

    private static double[] toArray(List<Double> numbers) {
        return numbers.stream().mapToDouble(Double::doubleValue).toArray();
    }
}
