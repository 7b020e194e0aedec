package io.gramline.server.cli.terminal;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Text for a person at a terminal. */
public final class Terminal {
    /** Returns to the start of the line and erases the progress bar there, if standard error is a terminal. */
    static final String ERASE_LINE = Boolean.getBoolean("gramline.terminal.error") ? "\r\033[K" : "";

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final int DIGITS = 5;

    private Terminal() {}

    public static void note(PrintWriter err, String message) {
        err.println(ERASE_LINE + "gramline: " + plain(message));
    }

    /** Names come from users and files, and must not steer the terminal. */
    public static String plain(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Rounds to what a person compares. */
    public static String number(double value) {
        double size = Math.abs(value);
        if (!Double.isFinite(value) || (size != 0 && (size < 1e-6 || size >= 1e15))) {
            return String.format(Locale.ROOT, "%.4g", value);
        }
        BigDecimal exact = BigDecimal.valueOf(value);
        int wholeDigits = exact.precision() - exact.scale();
        return exact.round(new MathContext(Math.max(DIGITS, wholeDigits)))
                .stripTrailingZeros()
                .toPlainString();
    }

    public static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    /** Prints rows of cells in aligned columns. */
    public static void table(PrintWriter out, List<List<String>> rows) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                line.append(plain(row.get(column)))
                        .append(" ".repeat(widths[column] - row.get(column).length() + 2));
            }
            out.println(line.toString().stripTrailing());
        }
    }
}
