package io.gramline.server.table;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.Collections;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the character between a file's cells. */
final class Separator {
    /** In order of preference: a semicolon file with decimal commas splits evenly at its commas too. */
    private static final String CANDIDATES = "\t;,|";

    /** The first line that Excel reads the separator from. */
    static final Pattern HINT = Pattern.compile("\"?sep=(.)\"?\\R");

    private Separator() {}

    /** Returns the candidate that gives the most lines the same number of cells. */
    static char find(String start) {
        Matcher hint = HINT.matcher(start);
        if (hint.lookingAt()) {
            return hint.group(1).charAt(0);
        }
        char best = ',';
        long mostEven = 0;
        for (int i = 0; i < CANDIDATES.length(); i++) {
            long even = evenLines(start, CANDIDATES.charAt(i));
            if (even > mostEven) {
                best = CANDIDATES.charAt(i);
                mostEven = even;
            }
        }
        return best;
    }

    private static long evenLines(String start, char separator) {
        Map<Integer, Long> linesByWidth = CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .ofCsvRecord(start)
                .stream()
                .filter(record -> record.getFieldCount() > 1)
                .collect(Collectors.groupingBy(CsvRecord::getFieldCount, Collectors.counting()));
        return linesByWidth.isEmpty() ? 0 : Collections.max(linesByWidth.values());
    }
}
