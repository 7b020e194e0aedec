package io.gramline.server.table;

import com.google.protobuf.ListValue;
import com.google.protobuf.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a table's rows into features, keys and labels. */
public final class RowReader {
    private static final int STRAYS_NAMED_IN_A_COLUMN = 3;

    private final Table table;
    private final Columns columns;
    private final Layout layout;
    private final List<Column> targets;
    private final Consumer<String> notes;
    private List<String> names = List.of();
    private int[] widths = new int[0];
    private long[] strays = new long[0];

    private RowReader(Table table, Layout known, ColumnChoices choices, boolean learning, Consumer<String> notes) {
        this.table = table;
        this.notes = notes;
        if (learning && table.isEmpty()) {
            throw new TableException("the file has no rows");
        }
        this.columns = new Columns(table, known, choices, learning);
        this.layout = columns.layout();
        this.targets = columns.targets();
        layOut();
        compareWith(known, learning);
    }

    /**
     * Reads features and labels. A column that the layout does not know becomes a feature.
     *
     * @param notes is told what was left out or assumed
     */
    public static RowReader forLearning(Table table, Layout known, ColumnChoices choices, Consumer<String> notes) {
        return new RowReader(table, known, choices, true, notes);
    }

    /** Reads only the features that the layout knows. */
    public static RowReader forPredicting(Table table, Layout known, ColumnChoices choices, Consumer<String> notes) {
        return new RowReader(table, known, choices, false, notes);
    }

    private void compareWith(Layout known, boolean learning) {
        Set<String> present = new HashSet<>(names);
        List<String> absent = known.roles().entrySet().stream()
                .filter(column -> !present.containsAll(column.getValue().features(column.getKey())))
                .map(Map.Entry::getKey)
                .toList();
        List<String> expected = known.features();
        if (!expected.isEmpty() && expected.stream().noneMatch(present::contains)) {
            throw new TableException("the file has none of the model's columns (" + Cells.list(absent) + "); it has "
                    + Cells.list(table.columns()));
        }
        if (names.isEmpty()) {
            throw new TableException("no column is left to be a feature; the file has " + Cells.list(table.columns())
                    + (table.columns().size() == 1 ? ". If that is several columns, name their --separator" : ""));
        }
        note("the file lacks these columns of the model, which count as missing: ", absent);
        note("these columns have no name, and are left out: ", columns.unnamed());
        note("these columns have numbers in several units, so they count as categories: ", columns.withMixedUnits());
        if (learning && expected.isEmpty() && table.shortHead() > 0) {
            notes.accept("the input is slow, so the kind of each column is taken from the rows so far ("
                    + table.shortHead() + "); --categorical and --task settle it");
        }
        if (!learning) {
            note("the model does not use these columns: ", columns.unknown());
        } else if (!expected.isEmpty()) {
            note("these columns are new to the model: ", columns.unknown());
        }
    }

    private void note(String what, List<String> which) {
        if (!which.isEmpty()) {
            notes.accept(what + Cells.list(which));
        }
    }

    private void layOut() {
        List<String> features = new ArrayList<>();
        widths = new int[columns.all().size()];
        strays = Arrays.copyOf(strays, widths.length);
        for (Column column : columns.all()) {
            List<String> own = column.role().features(column.name());
            widths[column.place()] = own.size();
            features.addAll(own);
        }
        names = List.copyOf(features);
    }

    /** What the first rows, the model and the user decided about this file. */
    public Layout layout() {
        return layout;
    }

    /** Returns null at the end. */
    public @Nullable FileRow next() {
        Line line = table.next();
        if (line == null) {
            noteStrays();
            return null;
        }
        if (line.fault() != null) {
            return new FileRow.Rejected(line.number(), line.fault());
        }
        if (columns.addNew()) {
            layOut();
        }
        ListValue.Builder outputs = ListValue.newBuilder();
        for (Column target : targets) {
            String cell = line.cell(target.place());
            Value output = label(target, cell, line.number());
            if (output == null) {
                String fault = cell.isEmpty()
                        ? "is empty"
                        : "has " + Cells.quote(cell)
                                + (layout.isClassification()
                                        ? ""
                                        : ", not a " + target.numbers().expected());
                return new FileRow.Rejected(
                        line.number(), "the target, column " + Cells.quote(target.name()) + ", " + fault);
            }
            outputs.addValues(output);
        }
        Value label = switch (targets.size()) {
            case 0 -> Value.getDefaultInstance();
            case 1 -> outputs.getValues(0);
            default -> Value.newBuilder().setListValue(outputs).build();
        };
        return withFeatures(line, label);
    }

    private @Nullable Value label(Column target, String cell, long line) {
        if (!layout.isClassification()) {
            double number = target.numbers().read(cell, line);
            return Double.isNaN(number)
                    ? null
                    : Value.newBuilder().setNumberValue(number).build();
        }
        if (Cells.isMissing(cell)) {
            return null;
        }
        String name = Cells.isBoolean(cell)
                ? cell.toLowerCase(Locale.ROOT)
                : target.words().read(cell, line, notes);
        return Value.newBuilder().setStringValue(name).build();
    }

    private FileRow withFeatures(Line line, Value label) {
        double[] numbers = new double[names.size()];
        Arrays.fill(numbers, Double.NaN);
        @Nullable String[] texts = null;
        String key = "";
        boolean hasFeature = false;
        int at = 0;
        for (Column column : columns.all()) {
            String cell = line.cell(column.place());
            Role role = column.role();
            boolean read = false;
            if (role == Role.KEY) {
                key = cell;
                if (key.isEmpty()) {
                    return new FileRow.Rejected(
                            line.number(), "the key, column " + Cells.quote(column.name()) + ", is empty");
                }
            } else if (role == Role.NUMBER || role == Role.OPEN) {
                numbers[at] = column.numbers().read(cell, line.number());
                read = !Double.isNaN(numbers[at]);
            } else if (role.hasDate() || role.hasTime()) {
                read = column.dates().write(cell, line.number(), role, numbers, at);
            }
            if (!read && widths[column.place()] > 0 && !Cells.isMissing(cell)) {
                if (role == Role.CATEGORY || role == Role.OPEN) {
                    texts = texts == null ? new String[numbers.length] : texts;
                    texts[at] = column.words().read(cell, line.number(), notes);
                    read = true;
                } else {
                    stray(column, cell, line.number());
                }
            }
            hasFeature |= read;
            at += widths[column.place()];
        }
        return hasFeature
                ? new FileRow.Usable(line.number(), key, names, numbers, texts, label)
                : new FileRow.Rejected(line.number(), "every feature is missing");
    }

    private void stray(Column column, String cell, long line) {
        if (++strays[column.place()] <= STRAYS_NAMED_IN_A_COLUMN) {
            String expected = column.role() == Role.NUMBER ? column.numbers().expected() : "date or time";
            notes.accept("line " + line + ", column " + Cells.quote(column.name()) + ": " + Cells.quote(cell)
                    + " is no " + expected + ", and counts as missing");
        }
    }

    private void noteStrays() {
        for (Column column : columns.all()) {
            if (strays[column.place()] > STRAYS_NAMED_IN_A_COLUMN) {
                notes.accept("column " + Cells.quote(column.name()) + ": " + strays[column.place()]
                        + " cells could not be read; if it holds categories, train with --categorical");
            }
            strays[column.place()] = 0;
        }
    }
}
