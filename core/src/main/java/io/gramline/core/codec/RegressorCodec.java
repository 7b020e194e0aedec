package io.gramline.core.codec;

import static io.gramline.core.codec.NumbersCodec.require;
import static io.gramline.core.codec.NumbersCodec.toArray;
import static io.gramline.core.codec.NumbersCodec.toList;
import static io.gramline.core.codec.NumbersCodec.toMatrix;

import io.gramline.core.feature.Encoder;
import io.gramline.core.feature.FeatureCoding;
import io.gramline.core.feature.Metric;
import io.gramline.core.feature.Warp;
import io.gramline.core.kernel.Kernel;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.regressor.Basis;
import io.gramline.core.regressor.Fit;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.regressor.Regressor;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Settings;
import io.gramline.core.solver.Innovations;
import io.gramline.core.solver.LabelTreatment;
import io.gramline.core.solver.Solver;
import io.gramline.core.solver.SolverSettings;
import io.gramline.core.solver.SolverState;
import io.gramline.core.solver.Support;
import io.gramline.stored.v1.StoredBasis;
import io.gramline.stored.v1.StoredFit;
import io.gramline.stored.v1.StoredInverse;
import io.gramline.stored.v1.StoredRecipe;
import io.gramline.stored.v1.StoredRegressor;
import io.gramline.stored.v1.StoredWhitened;
import io.gramline.v1.ModelSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The stored forms of a regressor and of the function that it has learnt. */
final class RegressorCodec {
    private RegressorCodec() {}

    static StoredBasis toStored(Recipe recipe, List<Observation> sources) {
        return StoredBasis.newBuilder()
                .setRecipe(toStored(recipe))
                .setSources(ObservationsCodec.toStored(sources))
                .build();
    }

    static Basis toBasis(StoredBasis stored) {
        Recipe recipe = toRecipe(stored.getRecipe());
        require(stored.getSources().getNumbers().getRows() <= recipe.solver().budget() + SolverSettings.LARGEST_BLOCK);
        return Basis.of(recipe, ObservationsCodec.toObservations(stored.getSources()));
    }

    private static StoredRecipe toStored(Recipe recipe) {
        SolverSettings solver = recipe.solver();
        Kernel kernel = solver.kernel();
        Settings settings = Settings.builder()
                .kernel(kernel.type())
                .sigma(kernel.sigma())
                .degree(kernel.degree())
                .coef0(kernel.coef0())
                .slope(kernel.slope())
                .bias(kernel.bias())
                .lambda(solver.lambda())
                .halfLife(solver.halfLife())
                .policy(solver.policy())
                .budget(solver.budget())
                .scaling(recipe.encoder().scaling())
                .build();
        StoredRecipe.Builder stored = StoredRecipe.newBuilder()
                .setSettings(SettingsCodec.toMessage(settings))
                .setLabelTreatment(solver.labels().name())
                .addAllWeights(toList(recipe.metric().weights()))
                .addAllFineWeights(toList(recipe.metric().fineWeights()))
                .setFineShare(kernel.fineShare());
        for (Warp warp : recipe.metric().warps()) {
            stored.addWarpsBuilder().addAllKnots(toList(warp.knots())).addAllValues(toList(warp.values()));
        }
        for (FeatureCoding coding : recipe.encoder().codings()) {
            stored.addCodingsBuilder()
                    .setCenter(coding.center())
                    .setScale(coding.scale())
                    .setFlagsMissing(coding.flagsMissing())
                    .addAllCategories(coding.categories());
        }
        Optional.ofNullable(recipe.metric().mixing())
                .map(NumbersCodec::toStored)
                .ifPresent(stored::setMixing);
        return stored.build();
    }

    private static Recipe toRecipe(StoredRecipe stored) {
        ModelSettings given = stored.getSettings();
        Settings settings = SettingsCodec.toSettings(given);
        Encoder encoder = new Encoder(
                stored.getCodingsList().stream()
                        .map(coding -> new FeatureCoding(
                                coding.getCenter(),
                                coding.getScale(),
                                coding.getFlagsMissing(),
                                List.copyOf(coding.getCategoriesList())))
                        .toList(),
                settings.scaling());
        int width = encoder.width();
        Kernel kernel = new Kernel(
                Objects.requireNonNullElse(settings.kernel(), KernelType.RBF),
                given.getSigma(),
                given.getDegree(),
                given.getCoef0(),
                given.getSlope(),
                settings.bias(),
                stored.getFineShare());
        return new Recipe(
                encoder,
                toMetric(stored, width),
                new SolverSettings(
                        kernel,
                        given.getLambda(),
                        Objects.requireNonNullElse(settings.halfLife(), Settings.NO_FORGETTING),
                        settings.policy(),
                        settings.budget(),
                        LabelTreatment.valueOf(stored.getLabelTreatment())));
    }

    private static Metric toMetric(StoredRecipe stored, int width) {
        require(stored.getWarpsCount() == 0 || stored.getWarpsCount() == width);
        List<Warp> warps = stored.getWarpsList().stream()
                .map(warp ->
                        new Warp(toArray(warp.getKnotsList()), toArray(warp.getValuesList(), warp.getKnotsCount())))
                .toList();
        return new Metric(
                warps,
                stored.hasMixing() ? toMatrix(stored.getMixing(), width, width) : null,
                toArray(stored.getWeightsList(), width),
                toArray(stored.getFineWeightsList(), stored.getFineShare() == 0 ? 0 : width));
    }

    static StoredFit toStored(Fit fit) {
        return StoredFit.newBuilder()
                .setBasis(toStored(fit.basis().recipe(), fit.basis().sources()))
                .setAlpha(NumbersCodec.toStored(fit.alpha()))
                .addAllLevel(toList(fit.level()))
                .build();
    }

    static Fit toFit(StoredFit stored) {
        Basis basis = toBasis(stored.getBasis());
        return new Fit(
                basis,
                toMatrix(stored.getAlpha(), stored.getLevelCount(), basis.size()),
                toArray(stored.getLevelList()));
    }

    static StoredRegressor toStored(Regressor regressor) {
        SolverState state = regressor.solver().state();
        StoredRegressor.Builder stored = StoredRegressor.newBuilder()
                .setBasis(toStored(regressor.recipe(), state.support().sources()))
                .addAllLevel(toList(state.innovations().level()))
                .addAllMeanSquare(toList(state.innovations().meanSquare()))
                .addAllSlack(toList(state.innovations().slack()))
                .setRefactorisations(state.refactorisations());
        if (state instanceof SolverState.Whitened whitened) {
            stored.getWhitenedBuilder()
                    .setWhitener(NumbersCodec.toStored(whitened.whitener()))
                    .setCovariance(NumbersCodec.toStored(whitened.covariance()))
                    .setWeights(NumbersCodec.toStored(whitened.weights()))
                    .setBlocks(whitened.blocks());
        } else if (state instanceof SolverState.Inverse inverse) {
            stored.getInverseBuilder()
                    .setInverse(NumbersCodec.toStored(inverse.inverse()))
                    .setAlpha(NumbersCodec.toStored(inverse.alpha()))
                    .setTargets(NumbersCodec.toStored(inverse.targets()))
                    .addAllArrivals(Arrays.stream(inverse.arrivals()).boxed().toList())
                    .setRidge(inverse.ridge())
                    .setTolerance(inverse.tolerance())
                    .setCareful(inverse.careful());
        }
        return stored.build();
    }

    static Regressor toRegressor(StoredRegressor stored) {
        Basis basis = toBasis(stored.getBasis());
        Support support = new Support(basis.points().toRows(), new ArrayList<>(basis.sources()));
        int size = support.size(), outputs = stored.getLevelCount();
        Innovations innovations = new Innovations(
                toArray(stored.getLevelList()),
                toArray(stored.getMeanSquareList(), outputs),
                toArray(stored.getSlackList(), outputs));
        StoredWhitened whitened = stored.getWhitened();
        StoredInverse inverse = stored.getInverse();
        require(stored.hasWhitened() || (stored.hasInverse() && inverse.getArrivalsCount() == size));
        SolverState state = stored.hasWhitened()
                ? new SolverState.Whitened(
                        support,
                        innovations,
                        stored.getRefactorisations(),
                        toMatrix(whitened.getWhitener(), size, size),
                        toMatrix(whitened.getCovariance(), size),
                        toMatrix(whitened.getWeights(), outputs, size),
                        whitened.getBlocks())
                : new SolverState.Inverse(
                        support,
                        innovations,
                        stored.getRefactorisations(),
                        toMatrix(inverse.getInverse(), size),
                        toMatrix(inverse.getAlpha(), outputs, size),
                        toMatrix(inverse.getTargets(), outputs, size),
                        inverse.getArrivalsList().stream()
                                .mapToLong(Long::longValue)
                                .toArray(),
                        inverse.getRidge(),
                        inverse.getTolerance(),
                        inverse.getCareful());
        return new Regressor(basis.recipe(), Solver.restore(basis.recipe().solver(), state));
    }
}
