package io.gramline.server.table;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CSV and its kin: cells between separators, under a header. */
final class DelimitedLines implements LineSource {
    /** Enough to see past any title. */
    static final int TOP_LINES = 100;

    private static final Pattern TOTAL = Pattern.compile("(?i)(?:(?:grand )?totals?|sum|summe|gesamt) ?:?");

    private final Iterator<CsvRecord> records;
    private final char separator;
    private final Deque<Line> ahead = new ArrayDeque<>();
    private final List<String> header;
    private final List<String> columns;
    private final int fewestCells;
    private long lastLine;

    DelimitedLines(Reader text, char separator, @Nullable Integer headerLine, BooleanSupplier paused) {
        this.separator = separator;
        this.records = CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .trimWhitespacesAroundQuotes(true)
                .ofCsvRecord(text)
                .iterator();
        List<Line> top = new ArrayList<>();
        for (Line line = read();
                line != null;
                line = top.size() < TOP_LINES && (top.size() < 2 || !paused.getAsBoolean()) ? read() : null) {
            top.add(line);
        }
        if (top.isEmpty()) {
            throw new TableException("the file is empty");
        }
        Header found = Header.find(top, headerLine);
        List<Line> rows = top.subList(found.firstRow(), top.size());
        ahead.addAll(rows);
        int usualCells = usualCells(rows);
        header = found.cells();
        columns = header.isEmpty()
                ? IntStream.rangeClosed(1, usualCells)
                        .mapToObj(n -> "column" + n)
                        .toList()
                : header;
        fewestCells = Math.min(usualCells, lastColumn() + 1);
    }

    private static int usualCells(List<Line> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public int lastColumn() {
        return new Line(0, columns, null).extent() - 1;
    }

    @Override
    public boolean favoursDecimalComma() {
        return separator == ';';
    }

    @Override
    public boolean hasReadAhead() {
        return !ahead.isEmpty();
    }

    @Override
    public @Nullable Line next() {
        Line line;
        do {
            line = ahead.isEmpty() ? read() : ahead.remove();
            // Files that were joined end to end repeat their header.
        } while (line != null && line.cells().equals(header));
        return line == null ? null : checked(line);
    }

    private Line checked(Line line) {
        String last = line.cells().get(line.cells().size() - 1);
        if (hasLineBreak(last) && last.indexOf(separator) >= 0 && isAtEnd()) {
            throw new TableException("line " + line.number() + ", column "
                    + line.cells().size() + " opens a quote that is never closed");
        }
        if (line.extent() > columns.size()) {
            return line.withFault("it has " + line.extent() + " cells for " + columns.size()
                    + " columns; a cell that holds the separator needs quotes");
        }
        if (line.cells().size() < fewestCells) {
            return line.withFault("it has only " + line.cells().size() + " of " + fewestCells + " cells");
        }
        for (String cell : line.cells()) {
            if (hasLineBreak(cell) && holdsWholeRows(cell)) {
                return line.withFault("its quotes enclose " + cell.lines().count()
                        + " lines that look like rows; remove the stray quotes");
            }
        }
        return isTotal(line) && isAtEnd() ? line.withFault("it is a row of totals") : line;
    }

    /** Two stray quotes in one column make a single cell of all between them. */
    private boolean holdsWholeRows(String cell) {
        long separators = cell.chars().filter(next -> next == separator).count();
        return separators > 1 && separators == (cell.lines().count() - 1) * (columns.size() - 1);
    }

    private static boolean hasLineBreak(String cell) {
        return cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0;
    }

    private static boolean isTotal(Line line) {
        for (String cell : line.cells()) {
            if (!cell.isEmpty()) {
                return Character.isLetter(cell.charAt(0)) && TOTAL.matcher(cell).matches();
            }
        }
        return false;
    }

    private boolean isAtEnd() {
        Line following = ahead.isEmpty() ? read() : null;
        if (following != null) {
            ahead.add(following);
        }
        return ahead.isEmpty();
    }

    private @Nullable Line read() {
        try {
            while (records.hasNext()) {
                Line line = toLine(records.next());
                if (line.extent() > 1 || (line.extent() == 1 && !line.cell(0).startsWith("```"))) {
                    return line;
                }
            }
            return null;
        } catch (CsvParseException e) {
            throw new TableException(
                    "the row after line " + lastLine + " has a quote out of place, or is too long;"
                            + " a quoted cell ends at its closing quote, and a quote inside it is written twice",
                    e);
        }
    }

    private Line toLine(CsvRecord record) {
        lastLine = record.getStartingLineNumber();
        String[] cells = new String[record.getFieldCount()];
        for (int column = 0; column < cells.length; column++) {
            cells[column] = Cells.clean(record.getField(column), lastLine, column);
        }
        return new Line(lastLine, Arrays.asList(cells), null);
    }
}
