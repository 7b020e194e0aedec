package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.SymmetricMatrix;

/**
 * Kernel ridge regression that keeps a bounded support and still learns from every sample: the sparse online Gaussian
 * process of Csato and Opper (2002), with the forgetting of Van Vaerenbergh et al. (2012).
 *
 * <p>It departs from both by learning in blocks, and by working in whitened coordinates, where it stays stable. For
 * support points with Gram matrix K, the whitener M satisfies {@code M' K M = I}, a point's features are
 * {@code M' k}, their weights have mean w and covariance S, and {@code alpha = M w}.
 *
 * <p>The samples of a block count as support points until the block is learnt, so the support proper leaves them that
 * much of the budget.
 */
final class AbsorbSolver implements Solver {
    /** The share added to K's diagonal; without it a slowly moving input makes K singular. */
    static final double JITTER = 1e-8;

    private static final ThreadLocal<Workspace> WORKSPACES = ThreadLocal.withInitial(Workspace::new);

    final SolverSettings settings;
    final Support support;

    /** A row for each support point, a column for each coordinate. */
    final Matrix whitener;

    final SymmetricMatrix covariance;

    /** A row for each output. */
    final Matrix weights;

    /** How many blocks have been learnt. */
    long blocks;

    private Innovations innovations;
    private long refactorisations;

    private static final class Workspace {
        final BlockPosterior posterior = new BlockPosterior();
        final Admission admission = new Admission();
        final Eviction eviction = new Eviction();
    }

    AbsorbSolver(SolverSettings settings, int width, int outputs) {
        this(
                settings,
                new SolverState.Whitened(
                        Support.empty(width),
                        Innovations.none(outputs),
                        0,
                        new Matrix(),
                        new SymmetricMatrix(),
                        new Matrix(outputs, 0),
                        0));
    }

    AbsorbSolver(SolverSettings settings, SolverState.Whitened state) {
        this.settings = settings;
        support = state.support();
        innovations = state.innovations();
        refactorisations = state.refactorisations();
        whitener = state.whitener();
        covariance = state.covariance();
        weights = state.weights();
        blocks = state.blocks();
    }

    int capacity() {
        return settings.budget() - settings.blockSize() + 1;
    }

    @Override
    public void learn(Block block) {
        Workspace work = WORKSPACES.get();
        work.posterior.condition(this, block, innovations);
        if (work.posterior.showsDrift()) {
            refactorisations++;
            Rewhitening.apply(this);
            work.posterior.recondition(this, block);
        }
        work.eviction.appraise(this, block.size());
        work.admission.choose(this, work.posterior, work.eviction);
        work.admission.admit(this, block, work.posterior);
        work.posterior.applyTo(this, work.admission.features());
        work.eviction.evictSurplus(this);
        blocks++;
    }

    @Override
    public Expansion preview(Block block) {
        BlockPosterior posterior = WORKSPACES.get().posterior;
        Innovations previewed = innovations.copy(weights.rows());
        posterior.condition(this, block, previewed);
        Support all = support.copy();
        all.points().resize(support.size() + block.size(), block.inputs.columns());
        all.sources().addAll(block.sources);
        for (int row = 0; row < block.size(); row++) {
            all.points().setRow(support.size() + row, block.inputs, row);
        }
        return new Expansion(all, posterior.nextAlpha(this), previewed.level());
    }

    /** {@code M (I - S) M'}, faded by the step to the next sample. */
    @Override
    public SymmetricMatrix precision() {
        Matrix columns = new Matrix().setTranspose(whitener);
        Matrix explained = covariance.multiply(columns, new Matrix());
        for (int i = 0; i < support.size(); i++) {
            explained.addRow(i, -1, columns, i);
        }
        SymmetricMatrix precision = new SymmetricMatrix();
        precision.resize(support.size());
        precision.update(1, -settings.fade() * settings.fade(), columns, explained);
        return precision;
    }

    @Override
    public Support support() {
        return support;
    }

    @Override
    public void widen(int outputs) {
        if (outputs <= weights.rows()) {
            return;
        }
        weights.resize(outputs, support.size());
        innovations = innovations.copy(outputs);
    }

    @Override
    public long refactorisations() {
        return refactorisations;
    }

    @Override
    public long heapBytes() {
        return support.heapBytes() + whitener.heapBytes() + covariance.heapBytes() + weights.heapBytes();
    }

    @Override
    public Solver copy() {
        return new AbsorbSolver(
                settings,
                new SolverState.Whitened(
                        support.copy(),
                        innovations.copy(weights.rows()),
                        refactorisations,
                        whitener.copy(),
                        covariance.copy(),
                        weights.copy(),
                        blocks));
    }

    @Override
    public SolverState state() {
        return new SolverState.Whitened(support, innovations, refactorisations, whitener, covariance, weights, blocks);
    }
}
