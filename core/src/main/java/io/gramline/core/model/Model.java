package io.gramline.core.model;

import io.gramline.core.feature.Layout;
import io.gramline.core.history.Correction;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Limits;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One snapshot of what a learner has learnt. Immutable, and safe to share between threads. */
public record Model(Layout layout, Predictor predictor, Progress progress) {
    /** Rows that go through the kernel together; their kernel rows then stay in the cache. */
    private static final int BATCH = 16;

    private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);

    private static final class Scratch {
        final Row[] rows = new Row[BATCH];
        final List<List<String>> unused =
                Stream.<List<String>>generate(ArrayList::new).limit(BATCH).toList();
        final Matrix forecasts = new Matrix();
        final double[] weights = new double[BATCH], variances = new double[BATCH];
    }

    /** Throws {@link InvalidInputException} for a row of the wrong width, or one that shares no feature. */
    public Prediction predict(Row row) {
        Scratch scratch = SCRATCH.get();
        arrange(row, scratch, 0);
        predictor.forecast(1, scratch.rows, scratch.forecasts, scratch.weights);
        return prediction(scratch, 0, values(scratch, 0), List.of());
    }

    public List<Prediction> predict(List<Row> rows) {
        return predict(rows, null, Double.NaN);
    }

    /** With a regression's standard deviation, and the interval that holds {@code level} of the labels. */
    public Prediction predict(Row row, Uncertainty uncertainty, double level) {
        return predict(List.of(row), uncertainty, level).get(0);
    }

    /**
     * The same for many rows; a level of NaN asks for no intervals. Without an uncertainty, every row counts as
     * equally well known, and intervals rest on recent errors alone.
     */
    public List<Prediction> predict(List<Row> rows, @Nullable Uncertainty uncertainty, double level) {
        if (level <= 0 || level >= 1) {
            throw new InvalidInputException("an interval's level must be between 0 and 1, such as 0.9, not " + level);
        }
        boolean withIntervals = !Double.isNaN(level) && !layout.classifies();
        Scratch scratch = SCRATCH.get();
        Readout readout = predictor.readout();
        List<Prediction> predictions = new ArrayList<>(rows.size());
        for (int start = 0; start < rows.size(); start += BATCH) {
            int count = Math.min(BATCH, rows.size() - start);
            for (int i = 0; i < count; i++) {
                arrange(rows, start + i, scratch, i);
                scratch.variances[i] = 1;
            }
            predictor.forecast(count, scratch.rows, scratch.forecasts, scratch.weights);
            if (withIntervals && uncertainty != null) {
                uncertainty.variances(count, scratch.rows, scratch.variances);
            }
            for (int i = 0; i < count; i++) {
                double[] values = values(scratch, i);
                List<Interval> intervals = withIntervals
                        ? readout.intervals(
                                values,
                                scratch.forecasts,
                                i,
                                scratch.weights[i],
                                scratch.variances[i] * readout.typicalVariance(),
                                level)
                        : List.of();
                predictions.add(prediction(scratch, i, values, intervals));
            }
        }
        return predictions;
    }

    private Row arrange(List<Row> rows, int index, Scratch scratch, int place) {
        try {
            return arrange(rows.get(index), scratch, place);
        } catch (InvalidInputException refused) {
            throw rows.size() == 1 ? refused : new InvalidInputException("row " + index + ": " + refused.getMessage());
        }
    }

    private Row arrange(Row row, Scratch scratch, int place) {
        List<String> unused = scratch.unused.get(place);
        unused.clear();
        Row arranged = layout.arrange(row, unused::add);
        for (int feature = 0; arranged.hasTexts() && feature < arranged.size(); feature++) {
            if (predictor.encoder().hasStrayText(arranged, feature)) {
                unused.add(layout.schema().names().get(feature));
            }
        }
        scratch.rows[place] = arranged;
        return arranged;
    }

    private double[] values(Scratch scratch, int place) {
        return predictor
                .readout()
                .values(
                        scratch.forecasts,
                        place,
                        scratch.weights[place],
                        layout.classes().size());
    }

    private Prediction prediction(Scratch scratch, int place, double[] values, List<Interval> intervals) {
        List<String> unused = scratch.unused.get(place);
        return new Prediction(
                values,
                layout.classes(),
                intervals,
                unused.isEmpty() ? List.of() : unused.stream().sorted().toList());
    }

    /** The {@code top} support points behind one output of a regression, or behind a classifier's chosen class. */
    public Explanation explain(Row row, int top, int output) {
        return Explanation.of(this, row, top, output);
    }

    public Comparison compare(List<Row> rows) {
        if (rows.isEmpty()) {
            throw new InvalidInputException("there are no rows to compare");
        }
        Limits.check("rows to compare", rows.size(), Limits.COMPARED_ROWS);
        Recipe recipe = predictor.recipe();
        return Comparison.of(
                recipe.kernel().withoutBias(),
                recipe.embed(rows.size(), i -> arrange(rows, i, SCRATCH.get(), 0), new Matrix()));
    }

    /** Throws {@link InvalidInputException} if this model's learner would refuse the sample. */
    public void check(Sample sample) {
        layout.extendedBy(sample).observe(sample);
    }

    public Report report() {
        return new Report(this);
    }

    public long heapBytes() {
        Correction correction = predictor.correction();
        return 7168
                + 200L * layout.schema().names().size()
                + predictor.fit().heapBytes()
                + (correction == null
                        ? 0
                        : correction.fit().heapBytes()
                                + correction.gate().evidence().heapBytes());
    }
}
