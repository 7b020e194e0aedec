package io.gramline.core.history;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.regressor.Fit;
import io.gramline.core.regressor.Regressor;
import io.gramline.core.sample.Observation;
import io.gramline.core.sample.Row;
import io.gramline.core.solver.Block;
import java.util.ArrayList;
import java.util.List;

/** Learns the first regressor's errors from the history. */
public record Corrector(History history, Gate gate, Regressor regressor) {
    private static final ThreadLocal<Block> BLOCKS = ThreadLocal.withInitial(Block::new);
    private static final double[] NO_LABEL = {};

    /**
     * Learns a block that the first regressor has been through.
     *
     * @param features the block's rows, encoded
     * @param corrected set to the corrected forecasts
     * @param weights set to the share of the correction that each row got
     */
    public void learn(Block first, Matrix features, Matrix corrected, double[] weights) {
        Block block = follow(history, first, features, weights);
        regressor.learn(block);
        blend(block, weights, corrected);
    }

    /** Fills the same outputs, and returns the correction as it would be after the block. Changes nothing. */
    public Correction preview(Block first, Matrix features, Matrix corrected, double[] weights) {
        History previewed = history.copy();
        Block block = follow(previewed, first, features, weights);
        Fit fit = regressor.preview(block);
        blend(block, weights, corrected);
        return new Correction(previewed, gate, fit);
    }

    private Block follow(History followed, Block first, Matrix features, double[] weights) {
        List<Observation> inputs = new ArrayList<>(first.size());
        for (int row = 0; row < first.size(); row++) {
            weights[row] = gate.weight(followed.lastRow(), features, row);
            inputs.add(observe(followed.inputs(features, first.forecasts, row)));
            followed.remember(features, first.forecasts, first.labels, row);
        }
        Block block = BLOCKS.get().reset(inputs, first.labels.columns());
        block.labels.setTo(first.labels);
        block.offsets.setTo(first.forecasts);
        return block;
    }

    /** The terms' values as a sample for the correction's regressor. */
    public static Observation observe(double[] inputs) {
        return new Observation(Row.positional(inputs, null), NO_LABEL);
    }

    private static void blend(Block block, double[] weights, Matrix corrected) {
        corrected.zero(block.size(), block.labels.columns());
        for (int row = 0; row < block.size(); row++) {
            corrected.addRow(row, 1 - weights[row], block.offsets, row);
            corrected.addRow(row, weights[row], block.forecasts, row);
        }
    }
}
