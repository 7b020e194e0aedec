package io.gramline.core.feature;

import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Limits;
import io.gramline.core.sample.Row;
import io.gramline.core.sample.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A model's feature names, in order. Immutable. */
public final class Schema {
    private final List<String> names;
    private final int firstWidth;
    private final List<String> categoricalNames;
    private final Map<String, Integer> places = new HashMap<>();
    private final boolean[] categorical;

    /** A vector may be as short as {@code firstWidth}, so that a late feature breaks no older producer. */
    public Schema(List<String> names, int firstWidth, List<String> categoricalNames) {
        Limits.check("features", names.size(), Limits.FEATURES);
        this.names = List.copyOf(names);
        this.firstWidth = firstWidth;
        this.categoricalNames = categoricalNames;
        categorical = new boolean[names.size()];
        Set<String> declared = Set.copyOf(categoricalNames);
        for (int i = 0; i < names.size(); i++) {
            Limits.check("characters in a feature's name", names.get(i).length(), Limits.NAME_LENGTH);
            places.put(names.get(i), i);
            categorical[i] = declared.contains(names.get(i));
        }
    }

    public List<String> names() {
        return names;
    }

    public int firstWidth() {
        return firstWidth;
    }

    /** This schema, or one with the row's new features at its end. */
    Schema extendedBy(Row row) {
        List<String> given = row.names();
        if (given == null && names.isEmpty()) {
            Limits.check("features", row.size(), Limits.FEATURES);
            return new Schema(
                    IntStream.rangeClosed(1, row.size()).mapToObj(i -> "x" + i).toList(), row.size(), categoricalNames);
        }
        if (given == null || given.equals(names) || places.keySet().containsAll(given)) {
            return this;
        }
        Set<String> added = new TreeSet<>(given);
        added.removeAll(places.keySet());
        List<String> extended = new ArrayList<>(names);
        extended.addAll(added);
        return new Schema(extended, names.isEmpty() ? extended.size() : firstWidth, categoricalNames);
    }

    /** The row in this order, with each value as a finite number, a category or missing. Reports the names it lacks. */
    Row arrange(Row row, Consumer<String> unknown) {
        List<String> given = row.names();
        if (row.size() == 0) {
            throw new InvalidInputException("the row has no features; give features by name, or a vector");
        }
        if (given == null && (row.size() < firstWidth || row.size() > names.size())) {
            throw new InvalidInputException("the vector has " + row.size() + " values, but the model has "
                    + names.size() + " features: " + listed());
        }
        boolean inOrder = given == null || given.equals(names);
        if (inOrder && !row.hasTexts() && categoricalNames.isEmpty()) {
            for (int i = 0; i < row.size(); i++) {
                checkFinite(i, row.number(i));
            }
            return row.withoutNames();
        }
        return copyInOrder(row, inOrder ? null : given, unknown);
    }

    private Row copyInOrder(Row row, @Nullable List<String> given, Consumer<String> unknown) {
        double[] numbers = new double[names.size()];
        Arrays.fill(numbers, Double.NaN);
        @Nullable String[] texts = null;
        boolean shared = false;
        for (int i = 0; i < row.size(); i++) {
            int place = given == null ? i : places.getOrDefault(given.get(i), -1);
            if (given != null && place < 0) {
                unknown.accept(given.get(i));
                continue;
            }
            shared = true;
            String category = read(place, row.text(i), row.number(i), numbers);
            if (category != null) {
                texts = texts == null ? new String[numbers.length] : texts;
                texts[place] = category;
            }
        }
        if (!shared) {
            throw new InvalidInputException("the row shares no feature with the model, whose features are " + listed());
        }
        return Row.positional(numbers, texts);
    }

    /** Returns the value's category, or else puts its number in place. */
    private @Nullable String read(int place, @Nullable String text, double number, double[] numbers) {
        if (text != null) {
            if (text.length() > Limits.TEXT_LENGTH) {
                Limits.check(
                        "characters in feature " + InvalidInputException.quote(names.get(place)),
                        text.length(),
                        Limits.TEXT_LENGTH);
            }
            if (categorical[place]) {
                return text.isBlank() ? null : Spelling.name(text);
            }
            OptionalDouble spelt = Spelling.number(text);
            if (spelt.isEmpty() && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
                return text;
            }
            number = spelt.isPresent() ? spelt.getAsDouble() : Boolean.parseBoolean(text) ? 1 : 0;
        }
        checkFinite(place, number);
        if (categorical[place] && !Double.isNaN(number)) {
            return Spelling.name(number);
        }
        numbers[place] = number;
        return null;
    }

    private void checkFinite(int place, double number) {
        if (Double.isInfinite(number)) {
            throw new InvalidInputException("feature " + InvalidInputException.quote(names.get(place))
                    + " is infinite; expected a finite number");
        }
    }

    private String listed() {
        int shown = 12;
        return names.stream().limit(shown).map(InvalidInputException::quote).collect(Collectors.joining(", "))
                + (names.size() > shown ? " and " + (names.size() - shown) + " more" : "");
    }
}
