package io.gramline.server.table;

import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A cell read as a number under each decimal mark.
 *
 * @param withPoint NaN if the cell cannot be read with a decimal point
 * @param withComma NaN if it cannot be read with a decimal comma
 * @param unit the currency or unit beside the number; empty if there is none
 */
record Numeral(double withPoint, double withComma, String unit) {
    private static final int LONGEST = 400;
    private static final Pattern DECORATED = Pattern.compile("(?<open>\\()?(?<sign>[-+])?(?<currency>\\p{Sc})? ?"
            + "(?<digits>[-+]?[.,]?\\d(?:[\\d.,'’ ]*\\d)?\\.?(?:[eE][-+]?\\d+)?)(?<minus>-)?"
            + " ?(?<unit>[\\p{L}\\p{Sc}%°][\\p{L}/]{0,11}[23]?)?(?<close>\\))?");

    /** Returns null if the cell is no number. True and false are 1 and 0. */
    static @Nullable Numeral of(String cell) {
        double plain = DecimalMark.POINT.parsePlain(cell);
        if (!Double.isNaN(plain)) {
            return new Numeral(plain, DecimalMark.COMMA.parse(cell), "");
        }
        if (Cells.isBoolean(cell)) {
            double value = Boolean.parseBoolean(cell) ? 1 : 0;
            return new Numeral(value, value, "");
        }
        if (cell.length() > LONGEST) {
            return null;
        }
        Matcher parts = DECORATED.matcher(
                Normalizer.normalize(cell, Normalizer.Form.NFKC).replace('−', '-'));
        if (!parts.matches() || (parts.group("open") == null) != (parts.group("close") == null)) {
            return null;
        }
        boolean negative =
                parts.group("open") != null || parts.group("minus") != null || "-".equals(parts.group("sign"));
        double sign = negative ? -1 : 1;
        double withPoint = sign * DecimalMark.POINT.parse(parts.group("digits"));
        double withComma = sign * DecimalMark.COMMA.parse(parts.group("digits"));
        if (Double.isNaN(withPoint) && Double.isNaN(withComma)) {
            return null;
        }
        return new Numeral(withPoint, withComma, orEmpty(parts.group("currency")) + orEmpty(parts.group("unit")));
    }

    private static String orEmpty(@Nullable String text) {
        return text == null ? "" : text;
    }

    /** The only mark under which this is a number, or null if it is one under both. */
    @Nullable
    DecimalMark onlyMark() {
        if (Double.isNaN(withPoint)) {
            return DecimalMark.COMMA;
        }
        return Double.isNaN(withComma) ? DecimalMark.POINT : null;
    }

    double value(DecimalMark mark) {
        return mark == DecimalMark.POINT ? withPoint : withComma;
    }
}
