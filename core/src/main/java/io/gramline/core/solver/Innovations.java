package io.gramline.core.solver;

import java.util.Arrays;

/**
 * Turns each label into the target that a solver learns, given the forecast for it. Arrays have an entry for each
 * output, and change in place.
 *
 * @param level what a fading function fades towards: the labels' recent mean
 * @param meanSquare of recent errors, each divided by its variance
 * @param slack by how much recent clipping has widened the bound, so that a lasting jump soon gets through
 */
public record Innovations(double[] level, double[] meanSquare, double[] slack) {
    private static final double CLIP_DEVIATIONS = 8;

    /** In label spreads: an error below it is never wild, however good the model has been. */
    private static final double LEAST_BOUND = 3;

    private static final double ERROR_RATE = 0.01;
    private static final double SLACK_GROWTH = 3;
    private static final double SLACK_DECAY = 0.7;

    static Innovations none(int outputs) {
        return new Innovations(new double[outputs], new double[outputs], new double[outputs]);
    }

    /** A copy with at least as many outputs. */
    Innovations copy(int outputs) {
        return new Innovations(
                Arrays.copyOf(level, outputs), Arrays.copyOf(meanSquare, outputs), Arrays.copyOf(slack, outputs));
    }

    /**
     * Records a row's forecast for one output, and returns the target for the kernel expansion.
     *
     * @param fitted the kernel expansion's share of the forecast
     */
    double target(LabelTreatment treatment, double fade, Block block, int row, int output, double fitted) {
        double known = block.offsets.get(row, output) + level[output];
        double forecast = known + (Double.isFinite(fitted) ? fitted : 0);
        double label = block.labels.get(row, output);
        block.forecasts.set(row, output, forecast);
        if (treatment == LabelTreatment.CLIPPED) {
            label = clip(label, forecast, block.variances.get(row, 0), output);
            block.labels.set(row, output, label);
        }
        level[output] += (1 - fade) * (label - known);
        if (treatment == LabelTreatment.HINGED) {
            label = label > 0.5 ? Math.max(label, forecast) : Math.min(label, forecast);
        }
        return label - known;
    }

    /** Whether a row's class scores lead by so much that its label has nothing to teach. */
    static boolean isBeyondMargin(Block block, int row) {
        double own = 0, rival = Double.NEGATIVE_INFINITY;
        for (int output = 0; output < block.labels.columns(); output++) {
            double score = block.forecasts.get(row, output);
            own = block.labels.get(row, output) > 0.5 ? score : own;
            rival = block.labels.get(row, output) > 0.5 || score == 0 ? rival : Math.max(rival, score);
        }
        return own >= 1 && own - rival >= 1;
    }

    private double clip(double label, double forecast, double variance, int output) {
        double usual = CLIP_DEVIATIONS * Math.sqrt(meanSquare[output] * variance);
        double bound = Math.max(LEAST_BOUND, usual) * (1 + slack[output]);
        double error = Math.max(-bound, Math.min(bound, label - forecast));
        boolean wild = Math.abs(label - forecast) > bound;
        slack[output] = wild ? Math.min(1e100, SLACK_GROWTH * slack[output] + 1) : SLACK_DECAY * slack[output];
        meanSquare[output] += ERROR_RATE * (error * error / variance - meanSquare[output]);
        return wild ? forecast + error : label;
    }
}
