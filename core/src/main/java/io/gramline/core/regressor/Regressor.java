package io.gramline.core.regressor;

import io.gramline.core.solver.Block;
import io.gramline.core.solver.Expansion;
import io.gramline.core.solver.Solver;

/** Learns blocks of rows under one recipe. */
public record Regressor(Recipe recipe, Solver solver) {
    public static Regressor create(Recipe recipe, int outputs) {
        return new Regressor(
                recipe, Solver.create(recipe.solver(), recipe.metric().width(), outputs));
    }

    /** Learns a block whose inputs are not yet filled in. */
    public void learn(Block block) {
        recipe.embed(block.sources, block.inputs);
        solver.learn(block);
    }

    /** The function as it would be after learning the block. Changes only the block. */
    public Fit preview(Block block) {
        recipe.embed(block.sources, block.inputs);
        Expansion expansion = solver.preview(block);
        return new Fit(Basis.of(recipe, expansion.support()), expansion.alpha(), expansion.level());
    }

    public Regressor copy() {
        return new Regressor(recipe, solver.copy());
    }
}
