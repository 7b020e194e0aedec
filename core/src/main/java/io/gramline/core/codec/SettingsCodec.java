package io.gramline.core.codec;

import com.google.protobuf.ProtocolMessageEnum;
import io.gramline.core.kernel.KernelType;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.settings.Policy;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import io.gramline.core.settings.Task;
import io.gramline.v1.ModelSettings;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The API's settings. Its enum values are core's, after a prefix. */
public final class SettingsCodec {
    private SettingsCodec() {}

    /** Throws {@link InvalidInputException} for a setting that is out of range or contradicts another. */
    public static Settings toSettings(ModelSettings message) {
        Settings.Builder settings = Settings.builder()
                .kernel(fromMessage(KernelType.class, message.getKernel()))
                .sigma(message.hasSigma() ? message.getSigma() : null)
                .degree(message.hasDegree() ? message.getDegree() : null)
                .coef0(message.hasCoef0() ? message.getCoef0() : null)
                .slope(message.hasSlope() ? message.getSlope() : null)
                .lambda(message.hasLambda() ? message.getLambda() : null)
                .budget(message.hasBudget() ? message.getBudget() : Settings.DEFAULT_BUDGET)
                .policy(fromMessage(Policy.class, message.getPolicy()))
                .scaling(Objects.requireNonNullElse(fromMessage(Scaling.class, message.getScaling()), Scaling.AUTO))
                .bias(!message.hasBias() || message.getBias())
                .task(fromMessage(Task.class, message.getTask()))
                .features(message.getFeaturesList())
                .categorical(message.getCategoricalList())
                .targets(message.getTargetsList());
        if (message.hasHalfLife()) {
            settings.halfLife(message.getHalfLife() == 0 ? Settings.NO_FORGETTING : message.getHalfLife());
        }
        return settings.build();
    }

    public static ModelSettings toMessage(Settings settings) {
        ModelSettings.Builder message = ModelSettings.newBuilder()
                .setBudget(settings.budget())
                .setPolicy(io.gramline.v1.Policy.valueOf("POLICY_" + settings.policy()))
                .setScaling(io.gramline.v1.Scaling.valueOf("SCALING_" + settings.scaling()))
                .setBias(settings.bias())
                .setTask(toMessage(settings.task()))
                .addAllFeatures(settings.features())
                .addAllCategorical(settings.categorical())
                .addAllTargets(settings.targets());
        Optional.ofNullable(settings.kernel())
                .ifPresent(kernel -> message.setKernel(io.gramline.v1.Kernel.valueOf("KERNEL_" + kernel)));
        Optional.ofNullable(settings.sigma()).ifPresent(message::setSigma);
        Optional.ofNullable(settings.degree()).ifPresent(message::setDegree);
        Optional.ofNullable(settings.coef0()).ifPresent(message::setCoef0);
        Optional.ofNullable(settings.slope()).ifPresent(message::setSlope);
        Optional.ofNullable(settings.lambda()).ifPresent(message::setLambda);
        Optional.ofNullable(settings.halfLife())
                .ifPresent(halfLife -> message.setHalfLife(halfLife == Settings.NO_FORGETTING ? 0 : halfLife));
        return message.build();
    }

    static io.gramline.v1.Task toMessage(@Nullable Task task) {
        return task == null ? io.gramline.v1.Task.TASK_UNSPECIFIED : io.gramline.v1.Task.valueOf("TASK_" + task);
    }

    static <E extends Enum<E>, M extends Enum<M> & ProtocolMessageEnum> @Nullable E fromMessage(
            Class<E> type, M value) {
        if (value.name().equals("UNRECOGNIZED")) {
            throw new InvalidInputException(
                    "unknown " + value.getDescriptorForType().getName().toLowerCase(Locale.ROOT) + "; expected one of "
                            + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT));
        }
        return value.getNumber() == 0
                ? null
                : Enum.valueOf(type, value.name().substring(value.name().indexOf('_') + 1));
    }
}
