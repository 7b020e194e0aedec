package io.gramline.server.api;

import io.gramline.core.model.Model;
import io.gramline.core.sample.Limits;
import io.gramline.server.limits.Weights;
import java.util.List;

/** Upper estimates of the heap that a reply takes, as objects and then as JSON. A small request can ask for a large one. */
final class ReplyWeights {
    private static final long PRINTED_NUMBER = 3L * Weights.NUMBER;

    private ReplyWeights() {}

    static long ofPrediction(Model model, boolean withInterval) {
        long perOutput = withInterval ? 2 * Weights.OBJECT + 4 * PRINTED_NUMBER : PRINTED_NUMBER;
        return 3 * Weights.OBJECT
                + model.layout().outputs() * perOutput
                + named(model.layout().classes());
    }

    static long ofExplanation(Model model, int top) {
        long point = 6 * Weights.OBJECT
                + model.layout().outputs() * (Weights.OBJECT + PRINTED_NUMBER)
                + named(model.layout().schema().names());
        return ofPrediction(model, false)
                + point * Math.max(0, Math.min(top, model.layout().settings().budget()));
    }

    static long ofInspection(Model model, int points, int rows) {
        int outcomes = model.progress().scoreboard().latest().size();
        return ofExplanation(model, points) + (rows + outcomes) * ofPrediction(model, true);
    }

    /** Three square matrices. More rows than their limit are refused before any is made. */
    static long ofComparison(int rows) {
        return rows > Limits.COMPARED_ROWS ? 0 : 3 * PRINTED_NUMBER * rows * rows;
    }

    private static long named(List<String> names) {
        long weight = 0;
        for (String name : names) {
            weight += Weights.NAMED_VALUE + 3L * name.length();
        }
        return weight;
    }
}
