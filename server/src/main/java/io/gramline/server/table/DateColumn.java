package io.gramline.server.table;

import io.gramline.server.table.DateSpelling.Moment;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one column's dates and times as a trend, and as places in the day, the week and the year. */
final class DateColumn {
    private static final double SECONDS_A_DAY = 86_400;

    /** Cells tried before a column of words is given up. */
    private static final int TRIAL_CELLS = 20;

    private static final Pattern DATE_NAME =
            Pattern.compile("(?i)(.*[^a-z])?(date|datetime|datum|timestamp)([^a-z].*)?");

    private final String name;
    private final boolean numbersAreDates;
    private final List<Table.Cell> sample;
    private final @Nullable DateOrder order;
    private DateSpelling lastUsed = DateSpelling.ALL.get(0);

    /**
     * Looks at the column's first rows.
     *
     * @param knownAsDate whether the model takes dates from this column
     * @param usual the order to assume if neither the user nor the first rows settle it
     */
    DateColumn(Table table, int column, boolean knownAsDate, @Nullable DateOrder usual) {
        this.name = table.columns().get(column);
        this.numbersAreDates = knownAsDate || DATE_NAME.matcher(name).matches();
        List<Table.Cell> cells = table.sample(column);
        boolean hasDates = cells.stream()
                .limit(TRIAL_CELLS)
                .anyMatch(cell -> DateSpelling.isDateOrTime(cell.text()) || asNumber(cell.text()) != null);
        this.sample = hasDates ? cells : List.of();
        DateOrder given = table.options().dateOrder();
        this.order = given == null ? orderShown(usual) : given;
    }

    private @Nullable DateOrder orderShown(@Nullable DateOrder usual) {
        Set<DateOrder> shown = EnumSet.noneOf(DateOrder.class);
        for (Table.Cell cell : sample) {
            boolean dayFirst = parse(cell.text(), DateOrder.DMY) != null;
            if (dayFirst != (parse(cell.text(), DateOrder.MDY) != null)) {
                shown.add(dayFirst ? DateOrder.DMY : DateOrder.MDY);
            }
        }
        if (shown.isEmpty()) {
            return usual;
        }
        return shown.size() == 1 ? shown.iterator().next() : null;
    }

    @Nullable
    DateOrder order() {
        return order;
    }

    /** Returns null unless most of the first rows are dates or times. */
    @Nullable
    Role role() {
        List<Moment> moments = sample.stream()
                .map(cell -> read(cell.text(), cell.line()))
                .filter(Objects::nonNull)
                .toList();
        if (2 * moments.size() <= sample.size()) {
            return null;
        }
        if (moments.stream().allMatch(moment -> moment.date() == null)) {
            return Role.TIME;
        }
        return moments.stream().allMatch(moment -> moment.time() == null) ? Role.DATE : Role.DATE_TIME;
    }

    /** Writes the features that {@link Role#features} names, from {@code at}. Returns false if the cell has none. */
    boolean write(String cell, long line, Role role, double[] numbers, int at) {
        Moment moment = read(cell, line);
        if (moment == null) {
            return false;
        }
        LocalTime time = moment.time();
        double ofDay = time == null ? 0 : time.toNanoOfDay() / 1e9 / SECONDS_A_DAY;
        int next = at;
        if (role.hasDate()) {
            LocalDate date = moment.date();
            if (date == null) {
                return false;
            }
            DayOfWeek day = date.getDayOfWeek();
            numbers[next++] = date.toEpochDay() + ofDay - moment.offsetSeconds() / SECONDS_A_DAY;
            next = writeCycle((day.getValue() - 1) / 7.0, numbers, next);
            numbers[next++] = day == DayOfWeek.SATURDAY || day == DayOfWeek.SUNDAY ? 1 : 0;
            next = writeCycle((date.getDayOfYear() - 1.0) / date.lengthOfYear(), numbers, next);
        }
        if (role.hasTime()) {
            writeCycle(ofDay, numbers, next);
        }
        return true;
    }

    private static int writeCycle(double turns, double[] numbers, int at) {
        numbers[at] = Math.sin(2 * Math.PI * turns);
        numbers[at + 1] = Math.cos(2 * Math.PI * turns);
        return at + 2;
    }

    private @Nullable Moment read(String cell, long line) {
        if (order != null) {
            return parse(cell, order);
        }
        Moment dayFirst = parse(cell, DateOrder.DMY);
        if (dayFirst != null && lastUsed.order() == null) {
            return dayFirst;
        }
        if (!Objects.equals(dayFirst, parse(cell, DateOrder.MDY))) {
            throw new TableException("line " + line + ", column " + Cells.quote(name) + ": the first rows do not show"
                    + " whether dates such as " + Cells.quote(cell)
                    + " have the day or the month first; say --date-order dmy or --date-order mdy");
        }
        return dayFirst;
    }

    private @Nullable Moment asNumber(String cell) {
        return numbersAreDates ? DateSpelling.parseNumber(cell) : null;
    }

    private @Nullable Moment parse(String cell, DateOrder assumed) {
        Moment moment = asNumber(cell);
        moment = moment == null ? parse(cell, assumed, lastUsed) : moment;
        for (int i = 0; moment == null && i < DateSpelling.ALL.size(); i++) {
            moment = parse(cell, assumed, DateSpelling.ALL.get(i));
        }
        return moment;
    }

    private @Nullable Moment parse(String cell, DateOrder assumed, DateSpelling spelling) {
        Moment moment = spelling.order() == null || spelling.order() == assumed ? spelling.parse(cell) : null;
        if (moment != null) {
            lastUsed = spelling;
        }
        return moment;
    }
}
