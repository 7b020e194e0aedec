package io.gramline.bench.table;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.Locale;

/** Prints Markdown a row at a time, so that a long run shows its progress. */
public final class Table {
    private Table() {}

    public static void header(String... columns) {
        System.out.println();
        row(columns);
        row(Collections.nCopies(columns.length, "---").toArray(String[]::new));
    }

    public static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    /** Three significant digits, in a unit that suits them. */
    public static String time(double microseconds) {
        return microseconds < 999.5
                ? digits(microseconds) + " µs"
                : microseconds < 999_500 ? digits(microseconds / 1e3) + " ms" : digits(microseconds / 1e6) + " s";
    }

    public static String rate(double perSecond) {
        return digits(perSecond) + "/s";
    }

    public static String digits(double value) {
        BigDecimal rounded = new BigDecimal(value).round(new MathContext(3));
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }
}
