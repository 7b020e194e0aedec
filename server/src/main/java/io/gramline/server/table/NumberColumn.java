package io.gramline.server.table;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one column's numbers, under the decimal mark and the unit that its first rows show. */
final class NumberColumn {
    /** Up to this share of words are strays in any column of numbers. */
    private static final double STRAY_SHARE = 0.02;

    /** More different numbers than this are measurements, not codes, however many gaps are filled with words. */
    private static final int MOST_CODES = 20;

    private final String name;
    private final List<Table.Cell> sample;
    private final String unit;
    private final Set<DecimalMark> shown = EnumSet.noneOf(DecimalMark.class);
    private final Supplier<Set<DecimalMark>> shownInFile;
    private final boolean favoursComma;
    private @Nullable DecimalMark mark;

    /** @param shownInFile the decimal marks that any column of the file shows */
    NumberColumn(Table table, int column, Supplier<Set<DecimalMark>> shownInFile) {
        this.name = table.columns().get(column);
        this.sample = table.sample(column);
        this.shownInFile = shownInFile;
        this.favoursComma = table.favoursDecimalComma();
        List<Numeral> numerals = sample.stream()
                .map(cell -> Numeral.of(cell.text()))
                .filter(Objects::nonNull)
                .toList();
        // A lone 5k among bare numbers is a stray: 5 would be wrong.
        this.unit =
                numerals.stream()
                        .collect(Collectors.groupingBy(Numeral::unit, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .filter(count -> 2 * count.getValue() > numerals.size())
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse("");
        numerals.stream().map(Numeral::onlyMark).filter(Objects::nonNull).forEach(shown::add);
        DecimalMark given = table.options().decimal();
        this.mark = given == null ? only(shown) : given;
    }

    Set<DecimalMark> marksShown() {
        return shown;
    }

    /** Whether the first rows are numbers but for stray words, rather than categories of which some are numbers. */
    boolean holdsNumbers() {
        Set<String> numbers = new HashSet<>();
        Set<String> words = new HashSet<>();
        int strays = 0;
        for (Table.Cell cell : sample) {
            boolean isNumber = numeral(cell.text()) != null;
            (isNumber ? numbers : words).add(cell.text());
            strays += isNumber ? 0 : 1;
        }
        return (2 * strays <= sample.size() && strays <= Math.max(1, STRAY_SHARE * sample.size()))
                || numbers.size() > Math.max(MOST_CODES, 2 * words.size());
    }

    /** Returns NaN if the cell is no number. */
    double read(String cell, long line) {
        if (mark != null) {
            double plain = mark.parsePlain(cell);
            if (!Double.isNaN(plain)) {
                return plain;
            }
        } else if (cell.indexOf('.') < 0) {
            double whole = DecimalMark.POINT.parsePlain(cell);
            if (!Double.isNaN(whole)) {
                return whole;
            }
        }
        Numeral numeral = numeral(cell);
        if (numeral == null) {
            return Double.NaN;
        }
        DecimalMark only = numeral.onlyMark();
        if (only == null && numeral.withPoint() == numeral.withComma()) {
            return numeral.withPoint();
        }
        if (mark == null) {
            mark = only == null ? settle(cell, line) : only;
        }
        return numeral.value(only == null ? mark : only);
    }

    private @Nullable Numeral numeral(String cell) {
        Numeral numeral = Numeral.of(cell);
        return numeral != null && (numeral.unit().isEmpty() || numeral.unit().equals(unit)) ? numeral : null;
    }

    /** Chooses the mark for a cell such as 1.234, which is a number under both. */
    private DecimalMark settle(String cell, long line) {
        Set<DecimalMark> votes = EnumSet.noneOf(DecimalMark.class);
        votes.addAll(shownInFile.get());
        if (!favoursComma && cell.indexOf('.') >= 0) {
            votes.add(DecimalMark.POINT);
        }
        DecimalMark settled = only(votes);
        if (settled == null) {
            throw new TableException("line " + line + ", column " + Cells.quote(name) + ": " + Cells.quote(cell)
                    + " may have a decimal mark or a thousands mark; say --decimal point or --decimal comma");
        }
        return settled;
    }

    private static @Nullable DecimalMark only(Set<DecimalMark> marks) {
        return marks.size() == 1 ? marks.iterator().next() : null;
    }
}
