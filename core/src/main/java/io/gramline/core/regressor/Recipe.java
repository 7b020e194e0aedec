package io.gramline.core.regressor;

import io.gramline.core.feature.Encoder;
import io.gramline.core.feature.Metric;
import io.gramline.core.feature.Taming;
import io.gramline.core.kernel.Kernel;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.sample.Observation;
import io.gramline.core.sample.Row;
import io.gramline.core.solver.SolverSettings;
import java.util.List;
import java.util.function.IntFunction;

/** Everything about a regressor that is fixed while it learns: its inverse is only valid for these inputs. */
public record Recipe(Encoder encoder, Metric metric, SolverSettings solver) {
    private static final ThreadLocal<Matrix> STANDARDISED = ThreadLocal.withInitial(Matrix::new);

    public Kernel kernel() {
        return solver.kernel();
    }

    /** For rows to be predicted. */
    public Taming taming() {
        return Taming.of(encoder.scaling(), kernel().type(), false);
    }

    /** Sets {@code out} to the points that the kernel sees, a row for each row to be predicted. */
    public Matrix embed(int count, IntFunction<Row> rows, Matrix out) {
        return embed(count, rows, taming(), out);
    }

    /** The same for samples to be learnt. */
    public Matrix embed(List<Observation> samples, Matrix out) {
        return embed(
                samples.size(), i -> samples.get(i).row(), Taming.of(encoder.scaling(), kernel().type(), true), out);
    }

    private Matrix embed(int count, IntFunction<Row> rows, Taming taming, Matrix out) {
        Matrix standardised = STANDARDISED.get().reshape(count, encoder.width());
        for (int i = 0; i < count; i++) {
            encoder.encode(rows.apply(i), standardised, i);
        }
        return metric.apply(taming.apply(standardised), out);
    }

    public Recipe with(SolverSettings changed) {
        return new Recipe(encoder, metric, changed);
    }

    public Recipe with(Kernel changed) {
        return with(solver.withKernel(changed));
    }

    public Recipe with(Metric changed) {
        return new Recipe(encoder, changed, solver);
    }
}
