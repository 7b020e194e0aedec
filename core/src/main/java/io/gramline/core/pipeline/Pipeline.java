package io.gramline.core.pipeline;

import io.gramline.core.feature.LabelCoding;
import io.gramline.core.history.Correction;
import io.gramline.core.history.Corrector;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Predictor;
import io.gramline.core.model.Readout;
import io.gramline.core.model.Uncertainty;
import io.gramline.core.regressor.Basis;
import io.gramline.core.regressor.Fit;
import io.gramline.core.regressor.Regressor;
import io.gramline.core.sample.Observation;
import io.gramline.core.solver.Block;
import io.gramline.core.solver.Solver;
import io.gramline.core.solver.SolverSettings;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The main regressor, its short-term corrector if any, and their calibration. It predicts each sample, then learns it. */
public final class Pipeline {
    /** The level of the intervals that come with the predictions made while learning. */
    public static final double SCORED_LEVEL = 0.9;

    private static final ThreadLocal<Workspace> WORKSPACES = ThreadLocal.withInitial(Workspace::new);

    private final Regressor regressor;
    private final @Nullable Corrector corrector;
    private final Readout readout;

    /** How many classes have come so far; for a regression, 1 once any sample has. */
    private int known;

    private static final class Workspace {
        final Block block = new Block();
        final Matrix features = new Matrix(), corrected = new Matrix();
        final double[] weights = new double[SolverSettings.LARGEST_BLOCK];
    }

    public Pipeline(Regressor regressor, @Nullable Corrector corrector, Readout readout, int known) {
        this.regressor = regressor;
        this.corrector = corrector;
        this.readout = readout;
        this.known = known;
    }

    public Regressor regressor() {
        return regressor;
    }

    public @Nullable Corrector corrector() {
        return corrector;
    }

    public Readout readout() {
        return readout;
    }

    public int known() {
        return known;
    }

    public int blockSize() {
        return regressor.recipe().solver().blockSize();
    }

    /** Learns any number of samples, and tells the listener what each was predicted to be. */
    public void learn(List<Observation> samples, List<String> classes, BiConsumer<Observation, Prediction> listener) {
        Workspace work = WORKSPACES.get();
        for (int start = 0; start < samples.size(); start += blockSize()) {
            Cancellation.check();
            Block block = fill(samples.subList(start, Math.min(samples.size(), start + blockSize())), classes, work);
            regressor.learn(block);
            if (corrector != null) {
                corrector.learn(block, work.features, work.corrected, work.weights);
            }
            known = score(work, readout, classes, listener);
        }
    }

    /** The function as it would be after learning one more block. It learns nothing. */
    public Predictor preview(
            List<Observation> samples, List<String> classes, BiConsumer<Observation, Prediction> listener) {
        Workspace work = WORKSPACES.get();
        Block block = fill(samples, classes, work);
        Fit fit = regressor.preview(block);
        Correction correction =
                corrector == null ? null : corrector.preview(block, work.features, work.corrected, work.weights);
        Readout previewed = readout.copy();
        score(work, previewed, classes, listener);
        return new Predictor(fit, correction, previewed);
    }

    /** A regression's uncertainty as it would be after learning one more block. */
    public Uncertainty uncertainty(List<Observation> samples) {
        Pipeline later = new Pipeline(regressor.copy(), null, readout.copy(), known);
        later.learn(samples, List.of(), (sample, prediction) -> {});
        Solver solver = later.regressor.solver();
        return new Uncertainty(
                Basis.of(regressor.recipe(), solver.support()), solver.precision(), later.readout.typicalVariance());
    }

    private Block fill(List<Observation> samples, List<String> classes, Workspace work) {
        int outputs = Math.max(classes.size(), readout.labels().scales().size());
        regressor.solver().widen(outputs);
        Block block = work.block.reset(samples, outputs);
        readout.labels().encode(samples, block.labels);
        if (corrector != null) {
            corrector.regressor().solver().widen(outputs);
            regressor.recipe().encoder().encode(samples, work.features);
        }
        return block;
    }

    private int score(
            Workspace work, Readout into, List<String> classes, BiConsumer<Observation, Prediction> listener) {
        Block block = work.block;
        Matrix forecasts = corrector == null ? block.forecasts : work.corrected;
        LabelCoding labels = into.labels();
        int seen = known;
        for (int row = 0; row < block.size(); row++) {
            Observation sample = block.sources.get(row);
            double weight = corrector == null ? 0 : work.weights[row], variance = block.variances.get(row, 0);
            double[] values = seen == 0 ? null : into.values(forecasts, row, weight, seen);
            listener.accept(
                    sample,
                    values == null
                            ? Prediction.UNKNOWN
                            : new Prediction(
                                    values,
                                    labels.classifies() ? classes.subList(0, seen) : List.of(),
                                    into.intervals(values, forecasts, row, weight, variance, SCORED_LEVEL),
                                    List.of()));
            into.uncorrected().observe(block.forecasts, row, variance, seen, labels, sample.label());
            if (corrector != null) {
                into.corrected().observe(forecasts, row, variance, seen, labels, sample.label());
            }
            seen = Math.max(seen, labels.classifies() ? (int) sample.label()[0] + 1 : 1);
        }
        return seen;
    }

    public long heapBytes() {
        return regressor.solver().heapBytes()
                + (corrector == null ? 0 : corrector.regressor().solver().heapBytes());
    }
}
