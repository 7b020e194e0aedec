package io.gramline.core.tuning;

import io.gramline.core.feature.Encoder;
import io.gramline.core.history.Corrector;
import io.gramline.core.history.Gate;
import io.gramline.core.history.History;
import io.gramline.core.history.Term;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.regressor.Regressor;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a short-term correction for a main regressor, if the order of the samples holds anything to learn. */
final class CorrectorSearch {
    private static final int FEWEST_SAMPLES = 100, LEAST_BUDGET = 16, MOST_BUDGET = 256;

    /** The share of the squared error that a correction must remove to earn its cost. */
    private static final double LEAST_GAIN = 0.02;

    private CorrectorSearch() {}

    static @Nullable Corrector find(Problem problem, Recipe main, Settings settings) {
        if (!settings.tunesMemory() || settings.scaling() == Scaling.NONE || problem.size() < FEWEST_SAMPLES) {
            return null;
        }
        Problem.Replay alone = problem.replay(main);
        Matrix features = main.encoder().encode(problem.samples(), new Matrix());
        TermSelection selection = new TermSelection(problem, features, alone.forecasts());
        List<Term> terms = selection.select(numberColumnsByWeight(main));
        if (terms.isEmpty()) {
            return null;
        }
        List<Observation> inputs =
                selection.values(terms).stream().map(Corrector::observe).toList();
        Problem rest = new Problem(
                problem.firstNumber(),
                inputs,
                problem.labels(),
                alone.forecasts(),
                problem.treatment(),
                problem.coding());
        int budget = Math.max(LEAST_BUDGET, Math.min(MOST_BUDGET, settings.budget() / 4));
        Recipe recipe = RecipeSearch.find(
                        List.of(rest), Settings.builder().budget(budget).build(), null)
                .recipe();
        double loss = rest.replay(recipe).loss();
        if (loss > (1 - LEAST_GAIN) * alone.loss()) {
            return null;
        }
        return new Corrector(
                History.empty(terms, features.columns()),
                Gate.fit(features),
                Regressor.create(recipe, problem.outputs()));
    }

    private static List<Integer> numberColumnsByWeight(Recipe main) {
        Encoder encoder = main.encoder();
        return IntStream.range(0, encoder.codings().size())
                .filter(feature -> encoder.codings().get(feature).scale() > 0)
                .mapToObj(encoder::firstColumn)
                .sorted(Comparator.comparingDouble(column -> -main.metric().weights()[column]))
                .toList();
    }
}
