package io.gramline.server.table;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The line that names a table's columns, found among the titles, notes and units around it.
 *
 * @param cells as written; empty if the file has no header
 * @param firstRow the place, among the lines looked at, of the first row of data
 */
record Header(List<String> cells, int firstRow) {
    static Header find(List<Line> top, @Nullable Integer givenLine) {
        if (givenLine != null && givenLine == 0) {
            return new Header(List.of(), 0);
        }
        List<Integer> valued = valuedColumns(top);
        int at = givenLine == null ? likeliest(top, valued) : placeOf(top, givenLine);
        boolean hasUnits = at + 2 < top.size() && isUnits(top.get(at + 1), valued);
        return new Header(top.get(at).cells(), at + (hasUnits ? 2 : 1));
    }

    private static int placeOf(List<Line> top, int number) {
        return IntStream.range(0, top.size())
                .filter(at -> top.get(at).number() == number)
                .findFirst()
                .orElseThrow(() -> new TableException("--header-line " + number + " is empty or too far down"));
    }

    /** Of the lines above the data, the one with the most different words. */
    private static int likeliest(List<Line> top, List<Integer> valued) {
        int best = -1;
        int bestWords = -1;
        for (int at = 0; at < top.size(); at++) {
            Line line = top.get(at);
            int words = words(line);
            if (isData(line, valued)) {
                boolean beforeAnotherHeader = at + 1 < top.size()
                        && line.extent() <= 2
                        && IntStream.range(at + 1, Math.min(top.size(), at + 10))
                                .anyMatch(next -> followsGap(top, next)
                                        && top.get(next).cells().stream().noneMatch(Header::isValue));
                if (beforeAnotherHeader) {
                    continue;
                }
                break;
            }
            // Of two lines that could both be the header, one that an empty line sets apart from the table is a title.
            if (words > bestWords || (words == bestWords && !valued.isEmpty() && followsGap(top, at))) {
                best = at;
                bestWords = words;
            }
        }
        if (best < 0) {
            long number = top.get(0).number();
            throw new TableException("line " + number + " has values where column names are expected; say"
                    + " --header-line 0 if the file has no names, or --header-line " + number + " if these are names");
        }
        return best;
    }

    private static boolean followsGap(List<Line> top, int at) {
        return at > 0 && top.get(at).number() > top.get(at - 1).number() + 1;
    }

    /** The first cell counts as a word in any case, since a column of row names often has no name itself. */
    private static int words(Line line) {
        Set<String> words = new HashSet<>();
        for (String cell : line.cells().subList(1, line.cells().size())) {
            if (!cell.isEmpty() && !isValue(cell)) {
                words.add(cell);
            }
        }
        return words.size();
    }

    private static boolean isData(Line line, List<Integer> valued) {
        return 2 * valued.stream().filter(column -> isValue(line.cell(column))).count() > valued.size();
    }

    /** Units stand in the columns of values; a row of data with a stray word has its other cells too. */
    private static boolean isUnits(Line line, List<Integer> valued) {
        if (line.cells().stream().anyMatch(Header::isValue)) {
            return false;
        }
        long units = valued.stream()
                .filter(column -> !Cells.isMissing(line.cell(column)))
                .count();
        return units > 1
                || (units == 1
                        && line.cells().stream().filter(cell -> !cell.isEmpty()).count() == 1);
    }

    /** The columns that hold mostly numbers or dates in the lower half of the lines. */
    private static List<Integer> valuedColumns(List<Line> top) {
        List<Line> lower = top.subList(top.size() / 2, top.size());
        int width = lower.stream().mapToInt(Line::extent).max().orElse(0);
        List<Integer> valued = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            int values = 0;
            for (Line line : lower) {
                values += isValue(line.cell(column)) ? 1 : 0;
            }
            if (2 * values > lower.size()) {
                valued.add(column);
            }
        }
        return valued;
    }

    private static boolean isValue(String cell) {
        Numeral numeral = Numeral.of(cell);
        // A name such as 24h starts like a number.
        return numeral == null
                ? DateSpelling.isDateOrTime(cell)
                : numeral.unit().chars().noneMatch(Character::isLetter)
                        || cell.indexOf(' ') > 0
                        || cell.indexOf('.') > 0;
    }
}
