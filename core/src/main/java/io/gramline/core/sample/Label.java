package io.gramline.core.sample;

import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What a model should have predicted: one or more finite numbers, or a class name. */
public final class Label {
    private final double @Nullable [] numbers;
    private final @Nullable String text;

    private Label(double @Nullable [] numbers, @Nullable String text) {
        this.numbers = numbers;
        this.text = text;
    }

    public static Label of(double... numbers) {
        if (numbers.length == 0) {
            throw new InvalidInputException("the label is an empty list; expected a number for each output");
        }
        Limits.check("outputs", numbers.length, Limits.OUTPUTS);
        for (double number : numbers) {
            if (!Double.isFinite(number)) {
                throw new InvalidInputException("the label is " + number + "; expected a finite number");
            }
        }
        return new Label(numbers.clone(), null);
    }

    /** A class name, or text that spells a number. */
    public static Label of(String text) {
        if (text.isBlank()) {
            throw new InvalidInputException("the label is empty; expected a number or a class name");
        }
        Limits.check("characters in the label", text.length(), Limits.NAME_LENGTH);
        OptionalDouble spelt = Spelling.number(text);
        return new Label(spelt.isPresent() ? of(spelt.getAsDouble()).numbers : null, text);
    }

    public boolean isNumeric() {
        return numbers != null;
    }

    /** The label of a regression. Do not change the array. */
    public double[] numbers() {
        if (numbers == null) {
            throw new InvalidInputException(
                    "the label is " + InvalidInputException.quote(className()) + ", but this model predicts numbers");
        }
        return numbers;
    }

    /** The label of a classifier. */
    public String className() {
        if (text != null) {
            return Spelling.name(text);
        }
        if (numbers().length > 1) {
            throw new InvalidInputException("the label is a list, but this model predicts one class");
        }
        return Spelling.name(numbers()[0]);
    }
}
