package io.gramline.core.model;

import io.gramline.core.feature.Layout;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.regressor.Basis;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Observation;
import io.gramline.core.sample.Row;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Why a row got its prediction: the offset, the contributions and the remainder add up to it. For a classifier they
 * add up to the chosen class's score, which is near 1 for a sure member and near 0 for a sure stranger.
 *
 * @param offset the labels' level, and what the bias term and the short-term correction add
 * @param remainder the sum of the contributions that are not listed
 */
public record Explanation(Prediction prediction, List<Contribution> contributions, double offset, double remainder) {
    /**
     * One support point.
     *
     * @param features a Double or a String by name, as they were sent; missing ones are left out
     * @param alpha in the label's units
     * @param kernel without the bias term
     */
    public record Contribution(Map<String, Object> features, Label label, double alpha, double kernel) {
        public double value() {
            return alpha * kernel;
        }
    }

    static Explanation of(Model model, Row row, int top, int output) {
        Layout layout = model.layout();
        if (top < 1) {
            throw new InvalidInputException("top must be 1 or more, not " + top);
        }
        if (!layout.classifies() && (output < 0 || output >= layout.outputs())) {
            throw new InvalidInputException("output must be 0 to " + (layout.outputs() - 1) + ", not " + output);
        }
        Prediction prediction = model.predict(row);
        Predictor predictor = model.predictor();
        Row[] arranged = {layout.arrange(row)};
        Matrix forecast = new Matrix();
        predictor.forecast(1, arranged, forecast, new double[1]);
        int explained = layout.classifies() ? prediction.best() : output;
        double whole =
                layout.classifies() ? forecast.get(0, explained) : prediction.values()[explained];
        double unit = layout.classifies()
                ? 1
                : predictor.readout().labels().scales().get(explained).unitAt(forecast.get(0, explained));

        Basis basis = predictor.fit().basis();
        Matrix point = basis.recipe().embed(1, i -> arranged[i], new Matrix());
        double[] kernels = basis.recipe()
                .kernel()
                .withoutBias()
                .between(point, basis.points(), new Matrix())
                .row(0);
        double[] alphas = Arrays.stream(predictor.fit().alpha().row(explained))
                .map(alpha -> alpha * unit)
                .toArray();
        List<Contribution> listed = IntStream.range(0, basis.size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -Math.abs(alphas[i] * kernels[i])))
                .limit(top)
                .map(i -> contribution(layout, basis.sources().get(i), alphas[i], kernels[i]))
                .toList();
        double all = IntStream.range(0, basis.size())
                .mapToDouble(i -> alphas[i] * kernels[i])
                .sum();
        return new Explanation(
                prediction,
                listed,
                whole - all,
                all - listed.stream().mapToDouble(Contribution::value).sum());
    }

    private static Contribution contribution(Layout layout, Observation source, double alpha, double kernel) {
        SupportPoint point = SupportPoint.of(layout, source);
        return new Contribution(point.features(), point.label(), alpha, kernel);
    }
}
