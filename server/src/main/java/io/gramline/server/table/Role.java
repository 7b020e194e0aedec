package io.gramline.server.table;

import java.util.List;
import java.util.stream.Stream;

/** What a column is to a model. */
enum Role {
    NUMBER,
    CATEGORY,
    DATE,
    DATE_TIME,
    TIME,
    /** A feature that had no value in the first rows: each cell is a number if it spells one, and else a category. */
    OPEN,
    TARGET,
    KEY,
    IGNORED;

    private static final List<String> DATE_PARTS =
            List.of(":days", ":week_sin", ":week_cos", ":weekend", ":year_sin", ":year_cos");
    private static final List<String> TIME_PARTS = List.of(":day_sin", ":day_cos");

    boolean hasDate() {
        return this == DATE || this == DATE_TIME;
    }

    boolean hasTime() {
        return this == TIME || this == DATE_TIME;
    }

    /** The names of the features that a column in this role gives. */
    List<String> features(String column) {
        Stream<String> parts = switch (this) {
            case NUMBER, CATEGORY, OPEN -> Stream.of("");
            case DATE -> DATE_PARTS.stream();
            case TIME -> TIME_PARTS.stream();
            case DATE_TIME -> Stream.concat(DATE_PARTS.stream(), TIME_PARTS.stream());
            case TARGET, KEY, IGNORED -> Stream.empty();
        };
        return parts.map(part -> column + part).toList();
    }
}
