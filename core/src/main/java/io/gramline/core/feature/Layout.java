package io.gramline.core.feature;

import io.gramline.core.kernel.KernelType;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Limits;
import io.gramline.core.sample.Observation;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Scaling;
import io.gramline.core.settings.Settings;
import io.gramline.core.settings.Task;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shape of the samples that a model takes, as its settings and the samples so far have fixed it.
 *
 * @param task null until it is given or a first label is seen
 * @param outputs numbers in a regression's label; 0 until known
 * @param classes in the order in which they first came
 */
public record Layout(
        Settings settings, Schema schema, @Nullable Task task, int outputs, List<String> classes) {
    /** Without scaling, larger labels would overflow when squared. */
    private static final double LARGEST_RAW_LABEL = 1e100;

    /** The same for a feature, raised to the kernel's degree. */
    private static final double LARGEST_RAW_FEATURE = 1e45;

    public static Layout of(Settings settings) {
        Schema schema = new Schema(settings.features(), settings.features().size(), settings.categorical());
        int targets = settings.targets().size();
        return new Layout(
                settings,
                schema,
                targets > 1 ? Task.REGRESSION : settings.task(),
                targets > 1 ? targets : 0,
                List.of());
    }

    public boolean classifies() {
        return task == Task.CLASSIFICATION;
    }

    /** This layout, or one that has room for what is new in the sample. */
    public Layout extendedBy(Sample sample) {
        Label label = sample.label();
        Schema extended = schema.extendedBy(sample.row());
        if (task == null ? !label.isNumeric() : classifies()) {
            String name = label.className();
            if (classes.contains(name)) {
                return extended == schema ? this : new Layout(settings, extended, task, outputs, classes);
            }
            Limits.check("classes", classes.size() + 1, Limits.CLASSES);
            return new Layout(
                    settings,
                    extended,
                    Task.CLASSIFICATION,
                    0,
                    Stream.concat(classes.stream(), Stream.of(name)).toList());
        }
        int count = label.numbers().length;
        if (outputs != 0 && count != outputs) {
            throw new InvalidInputException("the label has " + count + " values, but the model has " + outputs
                    + (outputs == 1 ? " output" : " outputs"));
        }
        return extended == schema && outputs != 0
                ? this
                : new Layout(settings, extended, Task.REGRESSION, count, classes);
    }

    /** Reads a sample that this layout has been extended by. */
    public Observation observe(Sample sample) {
        Label label = sample.label();
        double[] numbers = classifies() ? new double[] {classes.indexOf(label.className())} : label.numbers();
        Observation observation = new Observation(schema.arrange(sample.row(), name -> {}), numbers);
        checkMagnitudes(observation);
        return observation;
    }

    /** The row in the model's feature order; features that the model lacks are left out. */
    public Row arrange(Row row) {
        return arrange(row, name -> {});
    }

    /** Also reports the names of those. */
    public Row arrange(Row row, Consumer<String> unknown) {
        Row arranged = schema.arrange(row, unknown);
        checkMagnitudes(arranged);
        return arranged;
    }

    /** Refuses numbers that would overflow in a model without scaling. */
    public void checkMagnitudes(Observation sample) {
        checkMagnitudes(sample.row());
        for (double number : sample.label()) {
            if (settings.scaling() == Scaling.NONE && Math.abs(number) > LARGEST_RAW_LABEL) {
                throw tooLarge("the label", number, LARGEST_RAW_LABEL);
            }
        }
    }

    private void checkMagnitudes(Row arranged) {
        if (settings.scaling() == Scaling.AUTO) {
            return;
        }
        double largest = settings.impliedKernel() == KernelType.POLYNOMIAL
                ? Math.pow(
                        LARGEST_RAW_FEATURE,
                        1.0 / Objects.requireNonNullElse(settings.degree(), Settings.MAX_TUNED_DEGREE))
                : LARGEST_RAW_FEATURE;
        for (int i = 0; i < arranged.size(); i++) {
            if (Math.abs(arranged.number(i)) > largest) {
                throw tooLarge(
                        "feature " + InvalidInputException.quote(schema.names().get(i)), arranged.number(i), largest);
            }
        }
    }

    private static InvalidInputException tooLarge(String what, double value, double largest) {
        return new InvalidInputException(String.format(
                Locale.ROOT, "%s is %s, and without scaling this model takes at most %.3g", what, value, largest));
    }

    /** Refuses a change that would give the samples already learnt another meaning. */
    public Layout withSettings(Settings changed) {
        boolean learnt = outputs > 0 || !classes.isEmpty();
        List<String> names = schema.names(), declared = changed.features();
        if (learnt
                && ((changed.task() != null && changed.task() != task)
                        || !changed.categorical().equals(settings.categorical())
                        || !names.subList(0, Math.min(names.size(), declared.size()))
                                .equals(declared))) {
            throw new InvalidInputException(
                    "a model's task, feature order and categorical features cannot change once it has learnt; create another model");
        }
        return new Layout(changed, schema, task, outputs, classes);
    }
}
