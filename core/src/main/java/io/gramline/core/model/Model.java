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
        final Matrix forecasts = new Matrix();
        final double[] weights = new double[BATCH], variances = new double[BATCH];
    }

    /** Throws {@link InvalidInputException} for a row of the wrong width, or one that shares no feature. */
    public Prediction predict(Row row) {
        Scratch scratch = SCRATCH.get();
        scratch.rows[0] = layout.arrange(row);
        predictor.forecast(1, scratch.rows, scratch.forecasts, scratch.weights);
        return prediction(row, scratch, 0, List.of());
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
                scratch.rows[i] = arrange(rows, start + i);
                scratch.variances[i] = 1;
            }
            predictor.forecast(count, scratch.rows, scratch.forecasts, scratch.weights);
            if (withIntervals && uncertainty != null) {
                uncertainty.variances(count, scratch.rows, scratch.variances);
            }
            for (int i = 0; i < count; i++) {
                List<Interval> intervals = withIntervals
                        ? readout.intervals(
                                scratch.forecasts,
                                i,
                                scratch.weights[i],
                                scratch.variances[i] * readout.typicalVariance(),
                                level)
                        : List.of();
                predictions.add(prediction(rows.get(start + i), scratch, i, intervals));
            }
        }
        return predictions;
    }

    private Row arrange(List<Row> rows, int index) {
        try {
            return layout.arrange(rows.get(index));
        } catch (InvalidInputException refused) {
            throw rows.size() == 1 ? refused : new InvalidInputException("row " + index + ": " + refused.getMessage());
        }
    }

    private Prediction prediction(Row given, Scratch scratch, int index, List<Interval> intervals) {
        double[] values = predictor
                .readout()
                .values(
                        scratch.forecasts,
                        index,
                        scratch.weights[index],
                        layout.classes().size());
        return new Prediction(values, layout.classes(), intervals, unused(given, scratch.rows[index]));
    }

    private List<String> unused(Row given, Row arranged) {
        List<String> unused = layout.schema().unknownIn(given);
        for (int feature = 0; arranged.hasTexts() && feature < arranged.size(); feature++) {
            if (predictor.encoder().hasStrayText(arranged, feature)) {
                unused = Stream.concat(
                                unused.stream(),
                                Stream.of(layout.schema().names().get(feature)))
                        .toList();
            }
        }
        return unused;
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
                recipe.kernel().withoutBias(), recipe.embed(rows.size(), i -> arrange(rows, i), new Matrix()));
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
