package io.gramline.core.solver;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.SymmetricMatrix;
import io.gramline.core.linalg.Tiles;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;

/**
 * Exact kernel ridge regression on the points that the {@code window} or {@code prune} policy keeps: sliding-window
 * and fixed-budget KRLS (Van Vaerenbergh et al. 2006 and 2010), in blocks and with a guard against rounding.
 *
 * <p>It keeps {@code P = (K + lambda I)^-1}. {@link Sweep} grows and shrinks P sample by sample but only on paper;
 * this class then applies the whole block as one matrix product. After each block the residual of alpha is checked.
 * If it is large, the block is done again more carefully, and failing that from an inverse that EJML computes afresh. What
 * is left is refined away.
 */
final class InverseSolver implements Solver {
    /** Residuals are shares of the targets' spread. A block that leaves a larger one had forecasts about as far off. */
    private static final double TOLERANCE = 1e-7;

    /** Past this even from a fresh inverse, lambda is lost in rounding, and is raised to a share of the kernel's values. */
    private static final double HOPELESS = 1e-3, WORKABLE_RIDGE = 1e-9;

    /** Refinement stops here. */
    private static final double SETTLED = 1e-8;

    /** Asking for more than a fresh inverse gives would refactorise on every block, so this much worse is allowed. */
    private static final double LEEWAY = 10;

    private static final ThreadLocal<Sweep> SWEEPS = ThreadLocal.withInitial(Sweep::new);

    final SolverSettings settings;
    final Support support;
    final SymmetricMatrix inverse;

    /** K + ridge I. */
    final SymmetricMatrix gram = new SymmetricMatrix();

    /** Like targets, a row for each output and a column for each point. */
    final Matrix alpha;

    final Matrix targets;

    /** The order in which the points came. */
    long[] arrivals;

    /** Lambda, unless that left the matrix singular in double precision. */
    double ridge;

    boolean careful;
    private Innovations innovations;
    private double tolerance;
    private long refactorisations;

    InverseSolver(SolverSettings settings, int width, int outputs) {
        this(
                settings,
                new SolverState.Inverse(
                        Support.empty(width),
                        Innovations.none(outputs),
                        0,
                        new SymmetricMatrix(),
                        new Matrix(outputs, 0),
                        new Matrix(outputs, 0),
                        new long[0],
                        settings.lambda(),
                        TOLERANCE,
                        false));
    }

    InverseSolver(SolverSettings settings, SolverState.Inverse state) {
        this.settings = settings;
        support = state.support();
        innovations = state.innovations();
        refactorisations = state.refactorisations();
        inverse = state.inverse();
        alpha = state.alpha();
        targets = state.targets();
        arrivals = state.arrivals();
        ridge = state.ridge();
        tolerance = state.tolerance();
        careful = state.careful();
        computeGram();
    }

    private void computeGram() {
        Tiles all = new Tiles().set(support.points());
        Matrix point = new Matrix(1, all.width()), row = new Matrix();
        gram.resize(support.size());
        for (int i = 0; i < support.size(); i++) {
            point.setRow(0, support.points(), i);
            gram.setRow(i, settings.kernel().between(point, all, row), 0);
        }
        gram.addToDiagonal(0, support.size(), ridge);
    }

    @Override
    public void learn(Block block) {
        Sweep sweep = SWEEPS.get();
        sweep.givenLabels.setTo(block.labels);
        double residual = attempt(sweep, block);
        if (!(residual <= tolerance) && !careful) {
            careful = true;
            residual = attempt(sweep, block);
        }
        if (!(residual <= tolerance)) {
            refactorise();
            residual = attempt(sweep, block);
            if (!(residual < HOPELESS) && ridge < WORKABLE_RIDGE * sweep.largestKernelValue()) {
                setRidge(WORKABLE_RIDGE * sweep.largestKernelValue());
                refactorise();
                residual = attempt(sweep, block);
            }
            tolerance = residual < HOPELESS ? Math.max(TOLERANCE, LEEWAY * residual) : TOLERANCE;
        }
        innovations = sweep.innovations();
        boolean settled = settles(sweep, residual);
        sweep.applyTo(this, block);
        if (!settled) {
            refactorise();
        }
    }

    /** Works the block on paper, and returns the residual. */
    private double attempt(Sweep sweep, Block block) {
        block.labels.setTo(sweep.givenLabels);
        sweep.run(this, block, innovations.copy(alpha.rows()));
        return sweep.residual(this);
    }

    private boolean settles(Sweep sweep, double residual) {
        return sweep.refine(this, residual, SETTLED) <= Math.max(TOLERANCE, tolerance / LEEWAY);
    }

    @Override
    public Expansion preview(Block block) {
        Sweep sweep = SWEEPS.get();
        sweep.givenLabels.setTo(block.labels);
        double residual = attempt(sweep, block);
        double[] level = new double[alpha.rows()];
        if (residual <= tolerance && settles(sweep, residual)) {
            Support kept = support.copy();
            Matrix keptAlpha = new Matrix();
            sweep.gatherFunction(block, kept, keptAlpha);
            return new Expansion(kept, keptAlpha, level);
        }
        InverseSolver repaired = copy();
        block.labels.setTo(sweep.givenLabels);
        repaired.learn(block);
        return new Expansion(repaired.support, repaired.alpha, level);
    }

    private void refactorise() {
        refactorisations++;
        while (support.size() > 0 && !solveAfresh()) {
            setRidge(Math.max(10 * ridge, 1e-14 * Math.abs(gram.get(0, 0))));
        }
        Sweep sweep = SWEEPS.get();
        Block none = new Block().reset(List.of(), alpha.rows());
        none.inputs.reshape(0, support.points().columns());
        sweep.run(this, none, innovations);
        sweep.refine(this, sweep.residual(this), SETTLED);
        sweep.applyTo(this, none);
    }

    private void setRidge(double raised) {
        ridge = raised;
        computeGram();
    }

    private boolean solveAfresh() {
        int size = support.size();
        DMatrixRMaj matrix = new DMatrixRMaj(size, size), labels = new DMatrixRMaj(size, alpha.rows());
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                matrix.set(i, j, gram.get(i, j));
            }
            for (int output = 0; output < alpha.rows(); output++) {
                labels.set(i, output, targets.get(output, i));
            }
        }
        LinearSolverDense<DMatrixRMaj> factors = settings.kernel().type().isPositiveSemiDefinite()
                ? LinearSolverFactory_DDRM.chol(size)
                : LinearSolverFactory_DDRM.lu(size);
        if (!factors.setA(matrix)) {
            return false;
        }
        DMatrixRMaj solution = labels.createLike(), fresh = matrix.createLike();
        factors.solve(labels, solution);
        factors.invert(fresh);
        for (int i = 0; i < size; i++) {
            for (int j = 0; j <= i; j++) {
                inverse.set(i, j, (fresh.get(i, j) + fresh.get(j, i)) / 2);
            }
            for (int output = 0; output < alpha.rows(); output++) {
                alpha.set(output, i, solution.get(i, output));
            }
        }
        return alpha.isFinite() && Double.isFinite(CommonOps_DDRM.elementSum(fresh));
    }

    @Override
    public SymmetricMatrix precision() {
        return inverse.copy();
    }

    @Override
    public Support support() {
        return support;
    }

    @Override
    public void widen(int outputs) {
        if (outputs <= alpha.rows()) {
            return;
        }
        alpha.resize(outputs, support.size());
        targets.resize(outputs, support.size());
        innovations = innovations.copy(outputs);
    }

    @Override
    public long refactorisations() {
        return refactorisations;
    }

    @Override
    public long heapBytes() {
        return support.heapBytes() + inverse.heapBytes() + gram.heapBytes() + 2 * alpha.heapBytes();
    }

    @Override
    public InverseSolver copy() {
        return new InverseSolver(
                settings,
                new SolverState.Inverse(
                        support.copy(),
                        innovations.copy(alpha.rows()),
                        refactorisations,
                        inverse.copy(),
                        alpha.copy(),
                        targets.copy(),
                        arrivals.clone(),
                        ridge,
                        tolerance,
                        careful));
    }

    @Override
    public SolverState state() {
        return new SolverState.Inverse(
                support, innovations, refactorisations, inverse, alpha, targets, arrivals, ridge, tolerance, careful);
    }
}
