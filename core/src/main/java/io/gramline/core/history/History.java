package io.gramline.core.history;

import io.gramline.core.linalg.Matrix;
import java.util.Arrays;
import java.util.List;

/**
 * What the terms remember of earlier samples. Changes in place.
 *
 * @param pasts for each term, its values from the newest back
 * @param lastRow the newest sample's encoded features
 */
public record History(List<Term> terms, double[][] pasts, double[] lastRow) {
    public static History empty(List<Term> terms, int width) {
        return new History(
                terms,
                terms.stream().map(term -> new double[term.farthest()]).toArray(double[][]::new),
                new double[width]);
    }

    /** The terms' values for a row that follows the samples remembered. */
    public double[] inputs(Matrix features, Matrix forecasts, int row) {
        double[] inputs = new double[terms.size()];
        for (int t = 0; t < inputs.length; t++) {
            Term term = terms.get(t);
            double sum = 0;
            for (int back = Math.max(1, term.nearest()); back <= term.farthest(); back++) {
                sum += pasts[t][back - 1];
            }
            inputs[t] = term.present(features, forecasts, row) - sum / (term.farthest() - term.nearest() + 1);
        }
        return inputs;
    }

    public void remember(Matrix features, Matrix forecasts, Matrix labels, int row) {
        for (int t = 0; t < pasts.length; t++) {
            if (pasts[t].length > 0) {
                System.arraycopy(pasts[t], 0, pasts[t], 1, pasts[t].length - 1);
                pasts[t][0] = terms.get(t).remembered(features, forecasts, labels, row);
            }
        }
        for (int column = 0; column < lastRow.length; column++) {
            lastRow[column] = features.get(row, column);
        }
    }

    History copy() {
        return new History(terms, Arrays.stream(pasts).map(double[]::clone).toArray(double[][]::new), lastRow.clone());
    }
}
