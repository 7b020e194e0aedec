package io.gramline.core.sample;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The features of one case, by name or by position. Each is a number, a text or missing.
 *
 * <p>A row keeps the arrays that it is given and a learner keeps the row, so do not change them afterwards.
 */
public final class Row {
    private final @Nullable List<String> names;
    private final double[] numbers;
    private final @Nullable String @Nullable [] texts;

    private Row(@Nullable List<String> names, double[] numbers, @Nullable String @Nullable [] texts) {
        this.names = names;
        this.numbers = numbers;
        this.texts = texts;
    }

    /** Numbers in the model's feature order; NaN is a missing value. */
    public static Row vector(double... numbers) {
        return new Row(null, numbers.clone(), null);
    }

    /** Values in the model's feature order. A text that is not null overrides the number at its place. */
    public static Row positional(double[] numbers, @Nullable String @Nullable [] texts) {
        return new Row(null, numbers, texts);
    }

    /** Values by name. A text that is not null overrides the number at its place. */
    public static Row named(List<String> names, double[] numbers, @Nullable String @Nullable [] texts) {
        if (names.size() != numbers.length || (texts != null && texts.length != numbers.length)) {
            throw new InvalidInputException("a row needs one value for each of its " + names.size() + " names");
        }
        return new Row(names, numbers, texts);
    }

    /** Numbers, booleans, text and nulls by name. */
    public static Row of(Map<String, ? extends @Nullable Object> features) {
        List<String> names = List.copyOf(features.keySet());
        double[] numbers = new double[names.size()];
        @Nullable String[] texts = new String[names.size()];
        for (int i = 0; i < numbers.length; i++) {
            Object value = features.get(names.get(i));
            numbers[i] = Double.NaN;
            if (value instanceof Number number) {
                numbers[i] = number.doubleValue();
            } else if (value instanceof Boolean flag) {
                numbers[i] = flag ? 1 : 0;
            } else if (value != null) {
                texts[i] = value.toString();
            }
        }
        return new Row(names, numbers, texts);
    }

    /** Null for a positional row. */
    public @Nullable List<String> names() {
        return names;
    }

    public int size() {
        return numbers.length;
    }

    /** NaN if the value is missing, or the row is shorter. */
    public double number(int index) {
        return index < numbers.length ? numbers[index] : Double.NaN;
    }

    public @Nullable String text(int index) {
        return texts != null && index < texts.length ? texts[index] : null;
    }

    public boolean hasTexts() {
        return texts != null;
    }

    /** The same values without their names. */
    public Row withoutNames() {
        return names == null ? this : new Row(null, numbers, texts);
    }

    /** A positional copy with one value taken from another row. */
    public Row withValueOf(Row other, int index) {
        int size = Math.max(size(), index + 1);
        double[] newNumbers = new double[size];
        @Nullable String[] newTexts = new String[size];
        for (int i = 0; i < size; i++) {
            newNumbers[i] = (i == index ? other : this).number(i);
            newTexts[i] = (i == index ? other : this).text(i);
        }
        return new Row(null, newNumbers, newTexts);
    }

    public long heapBytes() {
        long bytes = 40 + 8L * numbers.length;
        for (int i = 0; texts != null && i < texts.length; i++) {
            String text = texts[i];
            bytes += text == null ? 4 : 48 + text.length();
        }
        return bytes;
    }
}
