package io.gramline.server.cli.models;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import io.gramline.core.codec.SettingsCodec;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.v1.ModelSettings;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A model's settings. One that is given is used as given, and the others are tuned. */
public final class SettingsOptions {
    private final ModelSettings.Builder given = ModelSettings.newBuilder();

    @SuppressWarnings("NullAway.Init")
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = "--target",
            paramLabel = "COLUMN",
            description = "What to predict; repeat it for several outputs. Default: the last column.")
    public List<String> targets = new ArrayList<>();

    @Option(
            names = "--categorical",
            paramLabel = "COLUMN",
            description = "Its cells are categories just as typed, numbers too. May be repeated.")
    public List<String> categorical = new ArrayList<>();

    @Option(
            names = "--task",
            completionCandidates = Tasks.class,
            order = 1,
            paramLabel = "TASK",
            description = "regression or classification. Default: classification if the labels are words.")
    void task(String name) {
        setEnum("task", name);
    }

    @Option(
            names = "--kernel",
            completionCandidates = Kernels.class,
            order = 2,
            paramLabel = "NAME",
            description = "rbf, laplacian, matern, polynomial, linear or sigmoid. Default: tuned.")
    void kernel(String name) {
        setEnum("kernel", name);
    }

    @Option(
            names = "--sigma",
            order = 3,
            paramLabel = "X",
            description = "The bandwidth of rbf, laplacian and matern. Default: tuned.")
    void sigma(double sigma) {
        given.setSigma(sigma);
    }

    @Option(names = "--degree", order = 4, paramLabel = "N", description = "The polynomial kernel's degree.")
    void degree(int degree) {
        given.setDegree(degree);
    }

    @Option(
            names = "--coef0",
            order = 5,
            paramLabel = "X",
            description = "The constant of the polynomial and sigmoid kernels.")
    void coef0(double coef0) {
        given.setCoef0(coef0);
    }

    @Option(names = "--slope", order = 6, paramLabel = "X", description = "The sigmoid kernel's slope.")
    void slope(double slope) {
        given.setSlope(slope);
    }

    @Option(names = "--lambda", order = 7, paramLabel = "X", description = "The ridge. Default: tuned.")
    void lambda(double lambda) {
        given.setLambda(lambda);
    }

    @Option(
            names = "--budget",
            order = 8,
            paramLabel = "N",
            description = "The most support points held. Default: 512.")
    void budget(int budget) {
        given.setBudget(budget);
    }

    @Option(
            names = "--policy",
            completionCandidates = Policies.class,
            order = 9,
            paramLabel = "NAME",
            description = "absorb, window or prune: what happens at the budget. Default: absorb.")
    void policy(String name) {
        setEnum("policy", name);
    }

    @Option(
            names = "--half-life",
            order = 10,
            paramLabel = "SAMPLES|off",
            description = "How fast absorb forgets. Default: tuned.")
    void halfLife(String samples) {
        try {
            given.setHalfLife(samples.equalsIgnoreCase("off") ? 0 : Double.parseDouble(samples));
        } catch (NumberFormatException e) {
            throw new ParameterException(
                    command.commandLine(), "--half-life takes a number of samples or off, not " + samples, e);
        }
    }

    @Option(
            names = "--scaling",
            completionCandidates = Scalings.class,
            order = 11,
            paramLabel = "auto|none",
            description = "With none, the kernel sees the raw numbers. Default: auto.")
    void scaling(String name) {
        setEnum("scaling", name);
    }

    @Option(names = "--no-bias", order = 12, description = "Do not add 1 to the kernel.")
    void noBias(boolean off) {
        given.setBias(!off);
    }

    private void setEnum(String setting, String name) {
        List<String> names = names(setting);
        int chosen = names.indexOf(name.toLowerCase(Locale.ROOT));
        if (chosen < 0) {
            throw new ParameterException(
                    command.commandLine(),
                    "--" + setting + " takes one of " + String.join(", ", names) + ", not " + name);
        }
        given.setField(
                ModelSettings.getDescriptor().findFieldByName(setting),
                choices(setting).get(chosen));
    }

    private static List<EnumValueDescriptor> choices(String setting) {
        return ModelSettings.getDescriptor().findFieldByName(setting).getEnumType().getValues().stream()
                .filter(choice -> choice.getNumber() != 0)
                .toList();
    }

    private static List<String> names(String setting) {
        return choices(setting).stream().map(SettingsOptions::nameOf).toList();
    }

    static final class Tasks implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return names("task").iterator();
        }
    }

    static final class Kernels implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return names("kernel").iterator();
        }
    }

    static final class Policies implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return names("policy").iterator();
        }
    }

    static final class Scalings implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return names("scaling").iterator();
        }
    }

    /** KERNEL_RBF is rbf. */
    static String nameOf(EnumValueDescriptor choice) {
        return choice.getName().substring(choice.getName().indexOf('_') + 1).toLowerCase(Locale.ROOT);
    }

    /** The settings that are not about columns. They may only make sense beside a model's others. */
    ModelSettings changes() {
        return given.build();
    }

    /** The same, checked as a whole model's settings. */
    public ModelSettings checked() {
        try {
            SettingsCodec.toSettings(given.build());
        } catch (InvalidInputException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
        return given.build();
    }
}
