package io.gramline.core.model;

import io.gramline.core.feature.FeatureCoding;
import io.gramline.core.history.Correction;
import io.gramline.core.history.Term;
import io.gramline.core.kernel.Kernel;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Settings;
import io.gramline.core.solver.SolverSettings;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A model described for its user. {@link #features} and {@link #rkhsNorm} compute, about a millisecond each. */
public final class Report {
    private final Model model;

    /** A feature, with its share of how much predictions vary. */
    public record Feature(String name, List<String> categories, double relevance) {}

    Report(Model model) {
        this.model = model;
    }

    public Progress progress() {
        return model.progress();
    }

    public long samplesLearned() {
        return progress().samplesLearned();
    }

    public int supportPoints() {
        return model.predictor().fit().basis().size();
    }

    /** Up to so many support points, picked evenly. */
    public List<SupportPoint> support(int most) {
        List<Observation> all = model.predictor().fit().basis().sources();
        int count = Math.min(most, all.size());
        return IntStream.range(0, count)
                .mapToObj(i -> SupportPoint.of(model.layout(), all.get(i * all.size() / count)))
                .toList();
    }

    public Settings settings() {
        return model.layout().settings();
    }

    /** The settings that were given, and the tuned values of the rest. */
    public Settings inForce() {
        SolverSettings solver = model.predictor().recipe().solver();
        Kernel kernel = solver.kernel();
        KernelType type = kernel.type();
        return settings().toBuilder()
                .kernel(type)
                .sigma(type.isLocal() ? kernel.sigma() : null)
                .degree(type == KernelType.POLYNOMIAL ? kernel.degree() : null)
                .coef0(type == KernelType.POLYNOMIAL || type == KernelType.SIGMOID ? kernel.coef0() : null)
                .slope(type == KernelType.SIGMOID ? kernel.slope() : null)
                .lambda(solver.lambda())
                .halfLife(solver.halfLife())
                .task(model.layout().task())
                .features(model.layout().schema().names())
                .build();
    }

    public List<String> classes() {
        return model.layout().classes();
    }

    /** In the order that a vector follows. */
    public List<Feature> features() {
        List<String> names = model.layout().schema().names();
        List<FeatureCoding> codings = model.predictor().encoder().codings();
        double[] relevance = model.predictor().fit().relevance();
        return IntStream.range(0, names.size())
                .mapToObj(i -> i < codings.size()
                        ? new Feature(names.get(i), codings.get(i).categories(), relevance[i])
                        : new Feature(names.get(i), List.of(), 0))
                .toList();
    }

    /** The inputs of the short-term correction, with their shares of it. */
    public List<Feature> historyFeatures() {
        Correction correction = model.predictor().correction();
        if (correction == null) {
            return List.of();
        }
        List<Term> terms = correction.history().terms();
        double[] relevance = correction.fit().relevance();
        IntFunction<String> columnNames = column ->
                model.layout().schema().names().get(model.predictor().encoder().featureOf(column));
        boolean severalOutputs = correction.fit().level().length > 1;
        return IntStream.range(0, terms.size())
                .mapToObj(i -> new Feature(terms.get(i).describe(columnNames, severalOutputs), List.of(), relevance[i]))
                .toList();
    }

    public double rkhsNorm() {
        return model.predictor().fit().rkhsNorm();
    }
}
