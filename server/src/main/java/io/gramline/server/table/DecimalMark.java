package io.gramline.server.table;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.regex.Pattern;

/** The two ways to write a number: 1,234.5 and 1.234,5. */
public enum DecimalMark {
    POINT('.', ','),
    COMMA(',', '.');

    private final char mark;
    private final Pattern grouped;
    private final Pattern groupMark;

    DecimalMark(char mark, char thousands) {
        this.mark = mark;
        String gap = "[" + thousands + " '’]";
        // The second form is the Indian one, 12,34,567.
        this.grouped =
                Pattern.compile("[-+]?[1-9](?:\\d{0,2}(?:%1$s\\d{3}){1,9}|\\d?(?:,\\d\\d){1,9},\\d{3})(?:[%2$s]\\d*)?"
                        .formatted(gap, mark));
        this.groupMark = Pattern.compile(gap);
    }

    /** Returns the number that the text spells, with or without thousands marks, or NaN. */
    double parse(String text) {
        double plain = parsePlain(text);
        return Double.isNaN(plain) && grouped.matcher(text).matches()
                ? parsePlain(groupMark.matcher(text).replaceAll(""))
                : plain;
    }

    /** Returns the finite number that a sign, digits, this mark and an exponent spell, or NaN. */
    double parsePlain(String text) {
        int start = afterSign(text, 0);
        int end = afterDigits(text, start);
        int digits = end - start;
        if (end < text.length() && text.charAt(end) == mark) {
            start = end + 1;
            end = afterDigits(text, start);
            digits += end - start;
        }
        if (digits > 0 && end < text.length() && (text.charAt(end) == 'e' || text.charAt(end) == 'E')) {
            start = afterSign(text, end + 1);
            end = afterDigits(text, start);
            digits = end - start;
        }
        if (digits == 0 || end < text.length()) {
            return Double.NaN;
        }
        double value = JavaDoubleParser.parseDouble(text.replace(mark, '.'));
        return Double.isFinite(value) ? value : Double.NaN;
    }

    private static int afterSign(String text, int at) {
        return at < text.length() && (text.charAt(at) == '-' || text.charAt(at) == '+') ? at + 1 : at;
    }

    private static int afterDigits(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }
}
