package io.gramline.server.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a table.
 *
 * @param number the line of the file on which it starts, from 1
 * @param fault why its cells cannot be trusted, or null
 */
record Line(long number, List<String> cells, @Nullable String fault) {
    /** Returns an empty text past the last cell. */
    String cell(int column) {
        return column < cells.size() ? cells.get(column) : "";
    }

    /** The number of cells up to the last that is not empty. */
    int extent() {
        int extent = cells.size();
        while (extent > 0 && cells.get(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    Line withFault(String reason) {
        return new Line(number, cells, reason);
    }
}
