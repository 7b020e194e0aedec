package io.gramline.server.table;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What holds for the text of a cell in any column. */
final class Cells {
    /** Stands for bytes that are not in the file's encoding. Unicode sets it aside, so no real text has it. */
    static final char UNDECODABLE = '\uFFFF';

    private static final Set<String> MISSING = Set.of(
            "", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "\\n", "#n/a",
            "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!");
    private static final int LONGEST_MISSING = 7;
    private static final int LONGEST_QUOTED = 60;
    private static final int MOST_LISTED = 20;
    private static final Pattern INVISIBLE = Pattern.compile("[\\u200B\\uFEFF]");
    private static final Pattern SPACE = Pattern.compile("\\p{Zs}");
    private static final Pattern WORD_GAP = Pattern.compile("[\\s_-]+");

    private Cells() {}

    /** Returns the one spelling of text that looks the same: composed accents, plain spaces, none at the ends. */
    static String clean(String cell, long line, int column) {
        if (isAscii(cell)) {
            return cell.trim();
        }
        if (cell.indexOf(UNDECODABLE) >= 0) {
            throw wrongEncoding("line " + line + ", column " + (column + 1));
        }
        String visible = SPACE.matcher(INVISIBLE.matcher(cell).replaceAll("")).replaceAll(" ");
        return Normalizer.normalize(visible, Normalizer.Form.NFC).trim();
    }

    static TableException wrongEncoding(String place) {
        return new TableException(place + " is not text in the expected encoding; name the file's own with"
                + " --encoding, such as --encoding windows-1252 or --encoding UTF-16");
    }

    private static boolean isAscii(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            if (cell.charAt(i) > 0x7F) {
                return false;
            }
        }
        return true;
    }

    static boolean isMissing(String cell) {
        return cell.length() <= LONGEST_MISSING && MISSING.contains(cell.toLowerCase(Locale.ROOT));
    }

    static boolean isBoolean(String cell) {
        return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false");
    }

    /** Returns what the spellings of one column name share, such as {@code unit_price} and {@code Unit Price}. */
    static String fold(String name) {
        return WORD_GAP.matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    /** Returns the place of the name, spelled exactly so or else in another way; -1 if it is not there. */
    static int indexOf(List<String> names, String name) {
        int exact = names.indexOf(name);
        return exact >= 0 ? exact : names.stream().map(Cells::fold).toList().indexOf(fold(name));
    }

    /** Returns the names as a message shows them. */
    static String list(List<String> names) {
        return names.size() <= MOST_LISTED
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, MOST_LISTED)) + " and " + (names.size() - MOST_LISTED) + " more";
    }

    /** Returns the cell as a message shows it. */
    static String quote(String cell) {
        return '"' + (cell.length() > LONGEST_QUOTED ? cell.substring(0, LONGEST_QUOTED) + "..." : cell) + '"';
    }
}
