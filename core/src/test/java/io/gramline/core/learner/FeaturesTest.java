package io.gramline.core.learner;

import static io.gramline.core.learner.Streams.NOISE;
import static io.gramline.core.learner.Streams.generate;
import static io.gramline.core.learner.Streams.small;
import static io.gramline.core.learner.Streams.waves;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.gramline.core.model.Model;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Report;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Settings;
import io.gramline.core.settings.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeaturesTest {
    private static Sample named(Map<String, ?> features, double label) {
        return new Sample(Row.of(features), Label.of(label));
    }

    private static Model shop() {
        return Streams.learn(small().build(), generate(1500, (i, random) -> {
                    Map<String, Object> features = new HashMap<>();
                    String city = List.of("Oslo", "Lima", "Pune").get(random.nextInt(3));
                    boolean sale = random.nextBoolean(), gap = random.nextInt(5) == 0;
                    double price = random.nextDouble();
                    features.putAll(Map.of("city", city, "sale", sale));
                    features.put("price", gap ? null : i == 700 ? "oops" : Double.toString(price));
                    return named(
                            features,
                            (city.equals("Lima") ? 10 : 0)
                                    + (sale ? 3 : 0)
                                    + (gap ? 20 : -4 * price)
                                    + NOISE * random.nextGaussian());
                }))
                .model();
    }

    @Test
    void textBooleansAndGapsAreLearnt() {
        Model model = shop();
        assertThat(model.predict(Row.of(Map.of("city", "Lima", "sale", true, "price", 0.5)))
                        .value())
                .isCloseTo(11, within(0.5));
        assertThat(model.predict(Row.of(Map.of("city", "Oslo", "sale", "FALSE")))
                        .value())
                .isCloseTo(20, within(0.5));
        assertThat(model.report().features())
                .extracting(Report.Feature::name, feature -> String.join(" ", feature.categories()))
                .containsExactly(tuple("city", "Lima Oslo Pune"), tuple("price", ""), tuple("sale", ""));
    }

    @Test
    void aPredictionNamesWhatItCouldNotUseAndRefusesARowOfStrangers() {
        Model model = shop();
        assertThat(model.predict(Row.of(Map.of("city", "Rome", "price", "cheap", "colour", 1)))
                        .unknownFeatures())
                .containsExactly("colour", "price");
        assertThatThrownBy(() -> model.predict(Row.of(Map.of("colour", 1))))
                .hasMessageContaining("shares no feature")
                .hasMessageContaining("'city'");
    }

    @Test
    void aLateFeatureGoesLastAndIsLearnt() {
        List<Sample> samples = waves(
                3600, (i, x, y) -> i < 2300 ? named(Map.of("z", x[0]), y) : named(Map.of("z", x[0], "a", x[1]), y));
        Model model = Streams.learn(small().build(), samples).model();
        assertThat(model.report().inForce().features()).containsExactly("z", "a");
        assertThat(model.predict(Row.vector(0, 1)).value()).isCloseTo(0.5, within(0.1));
        assertThat(model.predict(Row.vector(0)).value())
                .isEqualTo(model.predict(Row.of(Map.of("z", 0))).value());
    }

    @Test
    void aLateCategoryIsLearnt() {
        List<Sample> samples = waves(3600, (i, x, y) -> {
            String shop = i > 2300 && x[1] > 1 ? "new" : i > 2300 && x[1] < -1 ? "newer" : "old";
            return named(
                    Map.of("x", x[0], "shop", shop),
                    y - 0.5 * x[1] + Map.of("old", 0, "new", 1, "newer", -1).get(shop));
        });
        Model model = Streams.learn(small().build(), samples).model();
        assertThat(model.predict(Row.of(Map.of("x", 0, "shop", "newer"))).value())
                .isCloseTo(-1, within(0.15));
    }

    @Test
    void aDeclaredCategoryStaysOneThoughItSpellsANumber() {
        Settings settings =
                small().features(List.of("zip")).categorical(List.of("zip")).build();
        Model model = Streams.learn(
                        settings,
                        generate(
                                100,
                                (i, random) -> named(
                                        Map.of(
                                                "zip",
                                                List.of("007", 7, "7.0", "12").get(i % 4)),
                                        i % 4)))
                .model();
        assertThat(model.report().features().get(0).categories()).containsExactly("007", "12", "7");
    }

    @Test
    void severalOutputsKeepTheirOwnUnits() {
        Learner learner = Streams.learn(
                small().build(),
                waves(
                        800,
                        (i, x, y) -> new Sample(Row.vector(x), Label.of(y, 1e6 * x[0] + 1e5 * (y - Streams.wave(x))))));
        Prediction prediction =
                learner.model().predict(Row.vector(1, 0), learner.uncertainty().orElseThrow(), 0.9);
        assertThat(prediction.values()[0]).isCloseTo(Math.sin(1.5), within(0.1));
        assertThat(prediction.values()[1]).isCloseTo(1e6, within(2e4));
        assertThat(prediction.intervals().get(1).standardDeviation()).isBetween(5e3, 3e4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "Infinity", "-inf", "1e999", " "})
    void textThatSpellsNoFiniteNumberIsNoClass(String label) {
        assertThatThrownBy(() -> Label.of(label)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void numbersAreClassesWhenTheTaskSaysSo() {
        List<Sample> samples = waves(
                200,
                (i, x, y) -> new Sample(
                        Row.vector(x), x[0] > 0 ? (i % 2 == 0 ? Label.of(1) : Label.of("1.0")) : Label.of(-1)));
        Prediction prediction = Streams.learn(small().task(Task.CLASSIFICATION).build(), samples)
                .model()
                .predict(Row.vector(2, 0));
        assertThat(prediction.label()).isEqualTo("1");
        assertThat(prediction.probabilities()).containsOnlyKeys("1", "-1");
    }
}
