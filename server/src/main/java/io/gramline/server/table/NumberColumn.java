package io.gramline.server.table;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one column's numbers, under the decimal mark and the unit that its first rows show. */
final class NumberColumn {
    /** Up to this share of words are strays in any column of numbers. */
    private static final double STRAY_SHARE = 0.02;

    /** More different numbers than this are measurements, not codes, however many gaps are filled with words. */
    private static final int MOST_CODES = 20;

    /** Words that fill gaps among numbers, but are categories like any other among words. */
    private static final Pattern GAP_WORD = Pattern.compile("(?i)none|nil|unknown|missing|error|[-+]?inf(inity)?");

    /** Units that scale a number. Beside 5% or 5k, a bare 0.9 may or may not have been scaled already. */
    private static final Set<String> SCALES = Set.of("%", "k", "K", "M", "bn");

    private final String name;
    private final boolean isScaled;
    private final String unit;
    private final boolean mixesUnits;
    private final boolean holdsNumbers;
    private final Set<DecimalMark> shown = EnumSet.noneOf(DecimalMark.class);
    private final Supplier<Set<DecimalMark>> shownInFile;
    private final boolean favoursComma;
    private @Nullable DecimalMark mark;

    /** Looks at the column's first rows. The supplier gives the decimal marks that any column of the file shows. */
    NumberColumn(Table table, int column, Supplier<Set<DecimalMark>> shownInFile) {
        this.name = table.columns().get(column);
        this.shownInFile = shownInFile;
        this.favoursComma = table.favoursDecimalComma();
        List<Numeral> numerals = new ArrayList<>();
        List<String> words = new ArrayList<>();
        for (Table.Cell cell : table.sample(column)) {
            Numeral numeral = Numeral.of(cell.text());
            if (numeral != null) {
                numerals.add(numeral);
            } else if (!GAP_WORD.matcher(cell.text()).matches()) {
                words.add(cell.text());
            }
        }
        Map<String, Long> units =
                numerals.stream().collect(Collectors.groupingBy(Numeral::unit, TreeMap::new, Collectors.counting()));
        this.unit = usualUnit(units, numerals.size());
        this.isScaled = SCALES.contains(unit);
        boolean measurements = words.isEmpty() && (Set.copyOf(numerals).size() > MOST_CODES || units.containsKey("%"));
        numerals.stream().filter(numeral -> !fits(numeral)).forEach(numeral -> words.add(numeral.toString()));
        numerals.removeIf(numeral -> !fits(numeral));
        this.holdsNumbers = areStrays(words, numerals);
        this.mixesUnits = measurements && !holdsNumbers;
        numerals.stream().map(Numeral::onlyMark).filter(Objects::nonNull).forEach(shown::add);
        DecimalMark given = table.options().decimal();
        this.mark = given == null ? only(shown) : given;
    }

    /** A lone 5k among bare numbers is a stray, since 5 would be wrong; a lone $5 is not. */
    private static String usualUnit(Map<String, Long> counts, int cells) {
        List<String> units =
                counts.keySet().stream().filter(unit -> !unit.isEmpty()).toList();
        if (units.size() == 1 && units.get(0).matches("\\p{Sc}")) {
            return units.get(0);
        }
        return units.stream()
                .filter(unit -> 2 * counts.getOrDefault(unit, 0L) > cells)
                .findFirst()
                .orElse("");
    }

    private static boolean areStrays(List<String> words, List<Numeral> numbers) {
        boolean few = words.size() <= Math.max(1, STRAY_SHARE * (words.size() + numbers.size()));
        return (few && !numbers.isEmpty())
                || Set.copyOf(numbers).size()
                        > Math.max(MOST_CODES, 2 * Set.copyOf(words).size());
    }

    Set<DecimalMark> marksShown() {
        return shown;
    }

    /** Whether the first rows are numbers but for stray words, rather than categories of which some are numbers. */
    boolean holdsNumbers() {
        return holdsNumbers;
    }

    /** Whether the first rows are measurements in several units, which therefore cannot be read as numbers. */
    boolean mixesUnits() {
        return mixesUnits;
    }

    /** What a cell should be, for a message. */
    String expected() {
        return isScaled ? "number in " + unit : "number";
    }

    /** Returns NaN if the cell is no number. */
    double read(String cell, long line) {
        if (mark != null && !isScaled) {
            double plain = mark.parsePlain(cell);
            if (!Double.isNaN(plain)) {
                return plain;
            }
        } else if (!isScaled && cell.indexOf('.') < 0) {
            double whole = DecimalMark.POINT.parsePlain(cell);
            if (!Double.isNaN(whole)) {
                return whole;
            }
        }
        Numeral numeral = Numeral.of(cell);
        if (numeral == null || !fits(numeral)) {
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

    private boolean fits(Numeral numeral) {
        return numeral.unit().equals(unit)
                || (numeral.unit().isEmpty() && (!isScaled || numeral.withPoint() == 0 || numeral.withComma() == 0));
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
