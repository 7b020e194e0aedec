package io.gramline.server.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one file format, without the empty ones. */
interface LineSource {
    /** The names known so far. Later rows may add to them. A column with no name has an empty one. */
    List<String> columns();

    /** The column that the file has last. Needs a row to have been read. */
    int lastColumn();

    /** Whether the format leaves it open that 1.234 is a thousand and more. */
    boolean favoursDecimalComma();

    /** Whether it has read lines that it has not yet returned. */
    default boolean hasReadAhead() {
        return false;
    }

    /** Returns null at the end. */
    @Nullable
    Line next();
}
