package io.gramline.server.table;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One way to write a date, a date with a time, or a time alone.
 *
 * @param order null if the spelling leaves no doubt about day and month
 */
record DateSpelling(DateTimeFormatter format, @Nullable DateOrder order) {
    private static final int LONGEST = 48;
    private static final int FIRST_TWO_DIGIT_YEAR = 1969;

    private static final LocalDateTime SERIAL_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);
    private static final DateSpelling DIGITS_ONLY = new DateSpelling(DateTimeFormatter.BASIC_ISO_DATE, null);

    static final List<DateSpelling> ALL = all();

    /**
     * @param date null for a time alone
     * @param time the clock as written; null for a date alone
     * @param offsetSeconds how far that clock is ahead of UTC; 0 if the cell does not say
     */
    record Moment(@Nullable LocalDate date, @Nullable LocalTime time, int offsetSeconds) {}

    private static List<DateSpelling> all() {
        List<DateSpelling> all = new ArrayList<>();
        for (String pattern : List.of("uuuu-M-d", "uuuu/M/d", "uuuu.M.d", "uuuu-MM", "MMM uuuu", "MMMM uuuu")) {
            all.add(new DateSpelling(withTime(start().appendPattern(pattern)), null));
        }
        for (String pattern : List.of("[EEE, ]d MMM ", "d MMMM ", "d-MMM-", "MMM d[,] ", "MMMM d[,] ", "dd.MM.")) {
            all.add(new DateSpelling(withTime(withYear(pattern)), null));
        }
        // With a short year too, this would take version numbers such as 1.2.10 for dates.
        all.add(new DateSpelling(withTime(start().appendPattern("d.M.uuuu")), null));
        all.add(new DateSpelling(withTime(withYear("d/M/")), DateOrder.DMY));
        all.add(new DateSpelling(withTime(withYear("M/d/")), DateOrder.MDY));
        all.add(new DateSpelling(withTime(start().appendPattern("d-M-uuuu")), DateOrder.DMY));
        all.add(new DateSpelling(withTime(start().appendPattern("M-d-uuuu")), DateOrder.MDY));
        all.add(new DateSpelling(time(), null));
        return List.copyOf(all);
    }

    private static DateTimeFormatterBuilder start() {
        return new DateTimeFormatterBuilder().parseCaseInsensitive();
    }

    private static DateTimeFormatterBuilder withYear(String pattern) {
        return start().appendPattern(pattern).appendValueReduced(ChronoField.YEAR, 2, 4, FIRST_TWO_DIGIT_YEAR);
    }

    private static DateTimeFormatter withTime(DateTimeFormatterBuilder date) {
        return date.optionalStart().appendPattern("['T'][,][ ]").append(time()).toFormatter(Locale.US);
    }

    private static DateTimeFormatter time() {
        return start().appendPattern("H:mm[:ss]")
                .optionalStart()
                .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
                .optionalEnd()
                .appendPattern("[[ ]a][ 'UTC'][ 'GMT'][[ ]XXX][[ ]X]")
                .toFormatter(Locale.US);
    }

    static boolean isDateOrTime(String cell) {
        return Double.isNaN(DecimalMark.POINT.parsePlain(cell))
                && ALL.stream().anyMatch(spelling -> spelling.parse(cell) != null);
    }

    /** Reads 20240113, or a spreadsheet's count of days such as 45304.75. Returns null for any other cell. */
    static @Nullable Moment parseNumber(String cell) {
        double number = DecimalMark.POINT.parsePlain(cell.replace(',', '.'));
        if (number >= 1900_01_01 && number < 2200_01_01) {
            return DIGITS_ONLY.parse(cell);
        }
        // These bounds are the years 1954 and 2119.
        if (number >= 20_000 && number < 80_000) {
            LocalDateTime moment = SERIAL_ZERO.plusSeconds(
                    Math.round(number * Duration.ofDays(1).toSeconds()));
            return new Moment(moment.toLocalDate(), number == Math.rint(number) ? null : moment.toLocalTime(), 0);
        }
        return null;
    }

    /** Returns null if the cell is not written this way, or names no real day. */
    @Nullable
    Moment parse(String cell) {
        if (cell.length() > LONGEST) {
            return null;
        }
        try {
            // Unresolved, since a failed parse would cost an exception, and most cells that are tried are no dates.
            ParsePosition position = new ParsePosition(0);
            TemporalAccessor fields = format.parseUnresolved(cell, position);
            if (fields == null || position.getIndex() < cell.length()) {
                return null;
            }
            return new Moment(date(fields), time(fields), get(fields, ChronoField.OFFSET_SECONDS, 0));
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static @Nullable LocalDate date(TemporalAccessor fields) {
        if (!fields.isSupported(ChronoField.YEAR)) {
            return null;
        }
        return LocalDate.of(
                get(fields, ChronoField.YEAR, 0),
                get(fields, ChronoField.MONTH_OF_YEAR, 1),
                get(fields, ChronoField.DAY_OF_MONTH, 1));
    }

    private static @Nullable LocalTime time(TemporalAccessor fields) {
        if (!fields.isSupported(ChronoField.HOUR_OF_DAY)) {
            return null;
        }
        int hour = get(fields, ChronoField.HOUR_OF_DAY, 0);
        if (fields.isSupported(ChronoField.AMPM_OF_DAY)) {
            hour = hour % 12 + 12 * get(fields, ChronoField.AMPM_OF_DAY, 0);
        }
        return LocalTime.of(
                hour,
                get(fields, ChronoField.MINUTE_OF_HOUR, 0),
                get(fields, ChronoField.SECOND_OF_MINUTE, 0),
                get(fields, ChronoField.NANO_OF_SECOND, 0));
    }

    private static int get(TemporalAccessor fields, ChronoField field, int otherwise) {
        return fields.isSupported(field) ? field.checkValidIntValue(fields.getLong(field)) : otherwise;
    }
}
