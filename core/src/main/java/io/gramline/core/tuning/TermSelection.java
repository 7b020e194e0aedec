package io.gramline.core.tuning;

import io.gramline.core.feature.Taming;
import io.gramline.core.history.History;
import io.gramline.core.history.Term;
import io.gramline.core.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Picks the inputs of the short-term correction, by forward selection among earlier errors, labels and features. On
 * samples in no particular order nothing passes the test of significance, and there is no correction.
 */
final class TermSelection {
    private static final int MOST_SELECTED = 8, MOST_COLUMNS = 16, MOST_OUTPUTS = 4, MODULATING_COLUMNS = 3;
    private static final int NEAR_LAGS = 3, SEASONAL_LAGS = 4, FARTHEST_LAG = 400;
    private static final int[] WINDOWS = {1, 2, 4, 8, 16, 32, 64, 128};

    /** The squared t statistic that a term must reach: among hundreds of candidates, chance gives about 12. */
    private static final double SIGNIFICANT = 25;

    private final Problem problem;
    private final Matrix features, forecasts;

    /** The features are the samples encoded, and the forecasts are the main regressor's on them. */
    TermSelection(Problem problem, Matrix features, Matrix forecasts) {
        this.problem = problem;
        this.features = features;
        this.forecasts = forecasts;
    }

    /** The columns are the encoded ones that the main regressor weighs most, heaviest first. */
    List<Term> select(List<Integer> columns) {
        int outputs =
                Math.min(MOST_OUTPUTS, problem.coding().classifies() && problem.outputs() == 2 ? 1 : problem.outputs());
        Matrix errors = new Matrix(outputs, problem.size() - problem.firstScored());
        List<Term> candidates = new ArrayList<>();
        for (int output = 0; output < outputs; output++) {
            for (int i = 0; i < errors.columns(); i++) {
                errors.set(output, i, problem.error(forecasts, problem.firstScored() + i, output));
            }
            standardise(errors, output);
            for (int lag : lags(errors, output)) {
                candidates.add(new Term(Term.Kind.ERROR, output, lag, lag));
                candidates.add(new Term(Term.Kind.FORECAST, output, lag, lag));
            }
            addWindows(Term.Kind.ERROR, output, candidates);
            addWindows(Term.Kind.FORECAST, output, candidates);
        }
        columns.stream().limit(MOST_COLUMNS).forEach(column -> addWindows(Term.Kind.FEATURE, column, candidates));

        List<Term> selected = forward(candidates.stream().distinct().toList(), errors);
        if (!selected.isEmpty()) {
            trailingMean(columns, outputs)
                    .filter(term -> !selected.contains(term))
                    .ifPresent(selected::add);
            // These predict nothing new alone, but say how much the others count.
            IntStream.range(0, outputs).forEach(output -> selected.add(new Term(Term.Kind.FORECAST, output, 0, 0)));
            columns.stream()
                    .limit(MODULATING_COLUMNS)
                    .forEach(column -> selected.add(new Term(Term.Kind.FEATURE, column, 0, 0)));
        }
        return selected;
    }

    /**
     * The feature and window, of any length, for which being above the trailing mean best tells a high label from a low
     * one. The errors alone do not show such a term, since forgetting has already imitated it.
     */
    private Optional<Term> trailingMean(List<Integer> columns, int outputs) {
        Matrix labels = new Matrix().setTranspose(problem.labels().rowsFrom(problem.firstScored()));
        IntStream.range(0, outputs).forEach(output -> standardise(labels, output));
        Matrix signs = new Matrix(1, labels.columns());
        Term best = null;
        double strongest = Math.sqrt(SIGNIFICANT * labels.columns());
        for (int column : columns.subList(0, Math.min(MOST_COLUMNS, columns.size()))) {
            Term present = new Term(Term.Kind.FEATURE, column, 0, 0);
            double[] series = values(List.of(present)).stream()
                    .mapToDouble(value -> value[0])
                    .toArray();
            double[] sums = new double[labels.columns()];
            for (int window = 1; window <= Math.min(FARTHEST_LAG, problem.firstScored()); window++) {
                for (int i = 0, row = problem.firstScored(); i < sums.length; i++, row++) {
                    sums[i] += series[row - window];
                    signs.set(0, i, Math.copySign(1, series[row] * window - sums[i]));
                }
                for (int output = 0; output < outputs; output++) {
                    double agreement = Math.abs(signs.dotRow(0, labels, output));
                    if (agreement > strongest) {
                        strongest = agreement;
                        best = new Term(Term.Kind.FEATURE, column, 1, window);
                    }
                }
            }
        }
        return Optional.ofNullable(best);
    }

    private void addWindows(Term.Kind kind, int index, List<Term> candidates) {
        Arrays.stream(WINDOWS)
                .filter(window -> window <= problem.firstScored())
                .forEach(window -> candidates.add(new Term(kind, index, 1, window)));
    }

    /** The nearest lags, and those at which the errors repeat most, each with the one after it. */
    private List<Integer> lags(Matrix errors, int output) {
        double[] series = errors.row(output);
        double[] echoes = new double[Math.min(FARTHEST_LAG, problem.firstScored())];
        for (int lag = NEAR_LAGS + 1; lag < echoes.length; lag++) {
            for (int i = lag; i < series.length; i++) {
                echoes[lag] += series[i] * series[i - lag];
            }
        }
        Stream<Integer> seasonal = IntStream.range(NEAR_LAGS + 2, echoes.length - 1)
                .filter(lag -> echoes[lag] > Math.max(echoes[lag - 1], echoes[lag + 1]))
                .boxed()
                .sorted(Comparator.comparingDouble(lag -> -echoes[lag]))
                .limit(SEASONAL_LAGS)
                .flatMap(lag -> Stream.of(lag, lag + 1));
        return Stream.concat(IntStream.rangeClosed(1, NEAR_LAGS).boxed(), seasonal)
                .toList();
    }

    /** The terms' values for every sample. */
    List<double[]> values(List<Term> terms) {
        History history = History.empty(terms, features.columns());
        List<double[]> values = new ArrayList<>();
        for (int row = 0; row < problem.size(); row++) {
            values.add(history.inputs(features, forecasts, row));
            history.remember(features, forecasts, problem.labels(), row);
        }
        return values;
    }

    /** Orthogonal least squares: each pick is projected out of the errors and of the other candidates. */
    private List<Term> forward(List<Term> candidates, Matrix errors) {
        List<double[]> values = values(candidates);
        Matrix series = new Matrix()
                .setTranspose(Matrix.of(
                        values.subList(problem.firstScored(), problem.size()).toArray(double[][]::new)));
        for (int c = 0; c < series.rows(); c++) {
            standardise(series, c);
        }
        List<Term> selected = new ArrayList<>();
        while (selected.size() < MOST_SELECTED) {
            int best = -1;
            double strongest = SIGNIFICANT;
            for (int c = 0; c < series.rows(); c++) {
                double length = series.dotRow(c, series, c);
                for (int output = 0; length > 1e-3 * series.columns() && output < errors.rows(); output++) {
                    double overlap = series.dotRow(c, errors, output);
                    double statistic =
                            series.columns() * overlap * overlap / (length * errors.dotRow(output, errors, output));
                    if (statistic > strongest) {
                        strongest = statistic;
                        best = c;
                    }
                }
            }
            if (best < 0) {
                break;
            }
            selected.add(candidates.get(best));
            Matrix pick = Matrix.of(series.row(best));
            projectOut(pick, series);
            projectOut(pick, errors);
        }
        return selected;
    }

    private static void projectOut(Matrix pick, Matrix rows) {
        double length = pick.dotRow(0, pick, 0);
        for (int row = 0; row < rows.rows(); row++) {
            rows.addRow(row, -rows.dotRow(row, pick, 0) / length, pick, 0);
        }
    }

    /** Centres and scales a row, with its far values drawn in. */
    private static void standardise(Matrix series, int row) {
        for (int pass = 0; pass < 2; pass++) {
            double mean = 0, square = 0;
            for (int i = 0; i < series.columns(); i++) {
                mean += series.get(row, i) / series.columns();
            }
            for (int i = 0; i < series.columns(); i++) {
                series.add(row, i, -mean);
                square += series.get(row, i) * series.get(row, i) / series.columns();
            }
            double inverse = square > 0 ? 1 / Math.sqrt(square) : 0;
            for (int i = 0; i < series.columns(); i++) {
                series.set(row, i, Taming.SQUASH.apply(series.get(row, i) * inverse));
            }
        }
    }
}
