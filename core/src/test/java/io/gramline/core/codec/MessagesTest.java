package io.gramline.core.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ListValue;
import com.google.protobuf.Value;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.settings.Policy;
import io.gramline.core.settings.Settings;
import io.gramline.v1.ModelSettings;
import java.util.Collections;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MessagesTest {
    private static final Value ONE = Value.newBuilder().setNumberValue(1).build();

    private static io.gramline.v1.Sample.Builder sample() {
        return io.gramline.v1.Sample.newBuilder().putFeatures("a", ONE).setLabel(ONE);
    }

    static Stream<Arguments> badSamples() {
        Value list = Value.newBuilder()
                .setListValue(
                        ListValue.newBuilder().addValues(Value.newBuilder().setBoolValue(true)))
                .build();
        return Stream.of(
                Arguments.of(sample().clearFeatures(), "there are no features"),
                Arguments.of(sample().addVector(1), "not both"),
                Arguments.of(
                        sample().clearFeatures().addVector(Double.POSITIVE_INFINITY),
                        "value 0 of the vector is infinite"),
                Arguments.of(
                        sample().clearFeatures().addAllVector(Collections.nCopies(3000, 1.0)),
                        "too many features: 3000"),
                Arguments.of(sample().putFeatures("b\n", list), "feature 'b?' is a list"),
                Arguments.of(sample().clearLabel(), "there is no label"),
                Arguments.of(sample().setLabel(Value.newBuilder().setNumberValue(Double.NaN)), "the label is NaN"),
                Arguments.of(sample().setLabel(list), "only numbers"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badSamples")
    void aBadSampleIsRefusedWithItsCause(io.gramline.v1.Sample.Builder sample, String cause) {
        assertThatThrownBy(() -> SampleCodec.toSample(sample.build()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(cause);
    }

    static Stream<Arguments> badSettings() {
        return Stream.of(
                Arguments.of(ModelSettings.newBuilder().setLambda(0), "lambda must be above 0"),
                Arguments.of(ModelSettings.newBuilder().setSigma(Double.NaN), "sigma must be above 0"),
                Arguments.of(ModelSettings.newBuilder().setBudget(5000), "budget must be 2 to 4096"),
                Arguments.of(ModelSettings.newBuilder().setDegree(2).setCoef0(-1), "coef0 must be 0 or more"),
                Arguments.of(ModelSettings.newBuilder().setKernelValue(99), "unknown kernel"),
                Arguments.of(
                        ModelSettings.newBuilder().setSlope(1).setPolicy(io.gramline.v1.Policy.POLICY_ABSORB),
                        "needs the window or prune policy"),
                Arguments.of(
                        ModelSettings.newBuilder().setHalfLife(9).setPolicy(io.gramline.v1.Policy.POLICY_WINDOW),
                        "needs the absorb policy"),
                Arguments.of(ModelSettings.newBuilder().addFeatures("a").addFeatures("a"), "'a' stands twice"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badSettings")
    void aBadSettingIsRefusedWithItsCause(ModelSettings.Builder settings, String cause) {
        assertThatThrownBy(() -> SettingsCodec.toSettings(settings.build()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void settingsComeBackAsTheyWent() {
        Settings sigmoid = Settings.builder()
                .kernel(KernelType.SIGMOID)
                .coef0(0.0)
                .halfLife(Settings.NO_FORGETTING)
                .bias(false)
                .build();
        assertThat(sigmoid.policy()).isEqualTo(Policy.WINDOW);
        assertThat(SettingsCodec.toSettings(SettingsCodec.toMessage(sigmoid))).isEqualTo(sigmoid);
        assertThat(SettingsCodec.toSettings(ModelSettings.getDefaultInstance())).isEqualTo(Settings.DEFAULTS);
    }
}
