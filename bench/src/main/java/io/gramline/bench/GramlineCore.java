package io.gramline.bench;

import io.gramline.core.learner.Learner;
import io.gramline.core.model.Model;
import io.gramline.core.model.Prediction;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Policy;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A learner with a full budget, and its model, through the calls that users make. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class GramlineCore {
    private static final int SAMPLES = 1 << 16;

    @Param("ABSORB")
    public Policy policy;

    @Param("512")
    public int budget;

    private List<Sample> samples;
    private Learner learner;
    private Model model;
    private int next;

    @Setup
    public void fill() {
        samples = Stream.generate(new Workload()::sample).limit(SAMPLES).toList();
        learner = new Learner(Workload.settings(policy, budget));
        // One short of a whole block leaves absorb with all its support points.
        for (int i = 0; i < 8 * budget || learner.model().report().supportPoints() < budget; i++) {
            learn();
        }
        model = learner.model();
    }

    @Benchmark
    public void learn() {
        learner.learn(samples.get(next++ & (SAMPLES - 1)));
    }

    @Benchmark
    public Prediction predict() {
        return model.predict(samples.get(next++ & 1023).row());
    }
}
