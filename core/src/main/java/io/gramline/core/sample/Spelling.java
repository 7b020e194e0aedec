package io.gramline.core.sample;

import java.math.BigDecimal;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** Numbers as text, and text as numbers. */
public final class Spelling {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
    private static final Pattern INFINITY = Pattern.compile("[+-]?inf(inity)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern PLAIN_DECIMAL = Pattern.compile("-?(0|[1-9]\\d{0,14})\\.0+");

    private Spelling() {}

    /** The number that a text spells, if any; blank text and "NaN" spell NaN. */
    public static OptionalDouble number(String text) {
        String bare = text.strip();
        if (bare.isEmpty() || bare.equalsIgnoreCase("nan")) {
            return OptionalDouble.of(Double.NaN);
        }
        char first = bare.charAt(0);
        if (first <= '9' && NUMBER.matcher(bare).matches()) {
            return OptionalDouble.of(Double.parseDouble(bare));
        }
        if ((first <= '9' || first == 'i' || first == 'I')
                && INFINITY.matcher(bare).matches()) {
            return OptionalDouble.of(first == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        }
        return OptionalDouble.empty();
    }

    /** The name of the category or class that a finite number stands for: "7", not "7.0". */
    public static String name(double number) {
        return Math.abs(number) < 1e21 && (number == 0 || Math.abs(number) > 1e-9)
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : Double.toString(number);
    }

    /** A category's or class's name as typed, except that "7.0" is the same as the number 7. */
    public static String name(String text) {
        return text.endsWith("0") && PLAIN_DECIMAL.matcher(text).matches() ? name(Double.parseDouble(text)) : text;
    }
}
