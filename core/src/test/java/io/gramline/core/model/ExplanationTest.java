package io.gramline.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.kernel.KernelType;
import io.gramline.core.learner.Streams;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExplanationTest {
    private static Model raw(Settings.Builder settings, List<Sample> samples) {
        return Streams.learn(
                        settings.scaling(Scaling.NONE)
                                .lambda(0.5)
                                .halfLife(Settings.NO_FORGETTING)
                                .build(),
                        samples)
                .model();
    }

    @Test
    void contributionsAreSamplesAsSentAndAddUpToThePrediction() {
        List<Sample> samples = Streams.waves(
                600,
                (i, x, y) -> new Sample(
                        Row.of(Map.of("a", 100 * x[0], "b", x[1] > 0 ? "up" : "down")), Label.of(Math.exp(y))));
        Explanation explanation = Streams.learn(Streams.small().build(), samples)
                .model()
                .explain(samples.get(5).row(), 3, 0);

        assertThat(explanation.contributions())
                .hasSize(3)
                .isSortedAccordingTo(Comparator.comparingDouble(point -> -Math.abs(point.value())));
        double listed = explanation.contributions().stream()
                .mapToDouble(Explanation.Contribution::value)
                .sum();
        assertThat(explanation.offset() + listed + explanation.remainder())
                .isCloseTo(explanation.prediction().value(), within(1e-6));
        Explanation.Contribution first = explanation.contributions().get(0);
        Row sent = samples.stream()
                .filter(sample ->
                        Arrays.equals(sample.label().numbers(), first.label().numbers()))
                .findFirst()
                .orElseThrow()
                .row();
        assertThat(first.features())
                .isEqualTo(Map.of(
                        "a",
                        sent.number(sent.names().indexOf("a")),
                        "b",
                        sent.text(sent.names().indexOf("b"))));
    }

    @Test
    void oneSampleGivesTheAlphaKernelAndNormOfTheFormula() {
        Model model =
                raw(Settings.builder().kernel(KernelType.RBF).sigma(1.0), List.of(Streams.sample(new double[] {0}, 5)));
        Explanation explanation = model.explain(Row.vector(2), 5, 0);
        assertThat(explanation.contributions().get(0).alpha()).isCloseTo(2, within(1e-12));
        assertThat(explanation.contributions().get(0).kernel()).isCloseTo(Math.exp(-2), within(1e-12));
        assertThat(explanation.offset()).isCloseTo(2, within(1e-12));
        assertThat(model.report().rkhsNorm()).isCloseTo(Math.sqrt(8), within(1e-12));
    }

    @Test
    void underTheLinearKernelFeatureSpaceIsTheInputSpace() {
        Comparison comparison = raw(Settings.builder().kernel(KernelType.LINEAR), Streams.waves(3))
                .compare(List.of(Row.vector(3, 0), Row.vector(0, 4), Row.vector(3, 3)));
        assertThat(comparison.gram()[2]).containsExactly(9, 12, 18);
        assertThat(comparison.distances()[0][1]).isEqualTo(5);
        assertThat(comparison.angles()[0]).containsExactly(new double[] {0, 90, 45}, within(1e-9));
        assertThat(comparison.smallestEigenvalue()).isCloseTo(0, within(1e-12));
        assertThat(comparison.positiveSemiDefinite()).isTrue();
    }

    @Test
    void theSigmoidKernelIsFoundIndefinite() {
        Comparison comparison = raw(Settings.builder().slope(1.0).coef0(-1.0), Streams.waves(3))
                .compare(List.of(Row.vector(0, 0), Row.vector(1, 0)));
        assertThat(comparison.smallestEigenvalue()).isNegative();
        assertThat(comparison.positiveSemiDefinite()).isFalse();
    }
}
