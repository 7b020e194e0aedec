package io.gramline.bench.core;

import io.gramline.bench.workload.Workload;
import io.gramline.core.learner.Learner;
import io.gramline.core.model.Model;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Uncertainty;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.solver.SolverSettings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A learner with a full budget, and its model, through the calls that users make. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class LibraryCalls {
    static final int BATCH = 1024;

    private static final int SAMPLES = 1 << 15;

    @Param("RBF,ABSORB,512,16,VECTOR")
    public String workload;

    private Sample[] samples;
    private List<Row> rows;
    private Learner learner;
    private Model model;
    private @Nullable Uncertainty uncertainty;
    private int next;

    @Setup
    public void fill() {
        Workload chosen = Workload.of(workload);
        samples = chosen.samples(SAMPLES).toArray(Sample[]::new);
        rows = Stream.of(samples).limit(BATCH).map(Sample::row).toList();
        learner = new Learner(chosen.settings());
        // One short of a whole block leaves absorb with all its support points.
        int filling = chosen.form() == Workload.Form.TUNED ? SAMPLES : 2 * chosen.budget();
        for (int i = 0; i < filling + SolverSettings.LARGEST_BLOCK - 1; i++) {
            learn();
        }
        model = learner.model();
        uncertainty = learner.uncertainty().orElse(null);
    }

    @Benchmark
    public void learn() {
        learner.learn(samples[next++ & (SAMPLES - 1)]);
    }

    @Benchmark
    public Prediction predict() {
        return model.predict(samples[next++ & (BATCH - 1)].row());
    }

    @Benchmark
    public List<Prediction> predictBatch() {
        return model.predict(rows);
    }

    @Benchmark
    public List<Prediction> predictInterval() {
        return model.predict(List.of(samples[next++ & (BATCH - 1)].row()), uncertainty, 0.9);
    }
}
