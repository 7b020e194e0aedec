package io.gramline.server.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the user said about a file's columns, by name in any letter case. */
public record ColumnChoices(
        List<String> targets, @Nullable String keyColumn, List<String> ignored, List<String> categorical) {
    public static final ColumnChoices NONE = new ColumnChoices(List.of(), null, List.of(), List.of());
}
