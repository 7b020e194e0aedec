package io.gramline.server.table;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about how a file is written. What is null is taken from the file.
 *
 * @param headerLine the line that names the columns, from 1; 0 if none does
 */
public record ReadOptions(
        Charset encoding,
        @Nullable Character separator,
        @Nullable Integer headerLine,
        @Nullable DecimalMark decimal,
        @Nullable DateOrder dateOrder) {
    public static final ReadOptions DEFAULTS = new ReadOptions(StandardCharsets.UTF_8, null, null, null, null);
}
