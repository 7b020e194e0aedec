package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.SymmetricMatrix;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code absorb} policy on raw numbers. {@link AbsorbSolver} raises a lambda that is tiny beside the kernel's
 * values, so the guarded inverse does the work for as long as every sample fits the budget.
 */
final class ExactThenAbsorbSolver implements Solver {
    private final SolverSettings settings;
    private Solver current;

    /** What has been learnt, in absorbing form: slow to make, and needed by each preview of the block that overfills. */
    private @Nullable Solver converted;

    ExactThenAbsorbSolver(SolverSettings settings, Solver current) {
        this.settings = settings;
        this.current = current;
    }

    @Override
    public void learn(Block block) {
        Solver next = solverFor(block);
        Runnable keepExactForecasts = exactForecasts(block, next);
        next.learn(block);
        keepExactForecasts.run();
        current = next;
        converted = null;
    }

    @Override
    public Expansion preview(Block block) {
        Solver next = solverFor(block);
        Runnable keepExactForecasts = exactForecasts(block, next);
        Expansion function = next.preview(block);
        keepExactForecasts.run();
        return function;
    }

    /** In the block that overfills the budget, the first rows are still owed the exact solver's forecasts. */
    private Runnable exactForecasts(Block block, Solver next) {
        if (next == current) {
            return () -> {};
        }
        current.preview(block);
        Matrix forecasts = block.forecasts.copy(), variances = block.variances.copy();
        int exactRows = settings.budget() - current.support().size() + 1;
        return () -> IntStream.range(0, exactRows).forEach(row -> {
            block.forecasts.setRow(row, forecasts, row);
            block.variances.setRow(row, variances, row);
        });
    }

    private Solver solverFor(Block block) {
        if (!(current instanceof InverseSolver exact) || exact.support.size() + block.size() <= settings.budget()) {
            return current;
        }
        if (converted == null) {
            converted = convert(exact);
        }
        return converted;
    }

    private Solver convert(InverseSolver exact) {
        Support held = exact.support;
        int outputs = exact.targets.rows();
        Solver absorbing = new AbsorbSolver(settings, held.points().columns(), outputs);
        Block replay = new Block();
        for (int start = 0; start < held.size(); start += settings.blockSize()) {
            replay.reset(held.sources().subList(start, Math.min(held.size(), start + settings.blockSize())), outputs);
            replay.inputs.reshape(replay.size(), held.points().columns());
            for (int row = 0; row < replay.size(); row++) {
                replay.inputs.setRow(row, held.points(), start + row);
                for (int output = 0; output < outputs; output++) {
                    replay.labels.set(row, output, exact.targets.get(output, start + row));
                }
            }
            absorbing.learn(replay);
        }
        return absorbing;
    }

    @Override
    public SymmetricMatrix precision() {
        return current.precision();
    }

    @Override
    public Support support() {
        return current.support();
    }

    @Override
    public void widen(int outputs) {
        current.widen(outputs);
        if (converted != null) {
            converted.widen(outputs);
        }
    }

    @Override
    public long refactorisations() {
        return current.refactorisations();
    }

    @Override
    public long heapBytes() {
        return current.heapBytes() + (converted == null ? 0 : converted.heapBytes());
    }

    @Override
    public Solver copy() {
        ExactThenAbsorbSolver copy = new ExactThenAbsorbSolver(settings, current.copy());
        copy.converted = converted == null ? null : converted.copy();
        return copy;
    }

    @Override
    public SolverState state() {
        return current.state();
    }
}
