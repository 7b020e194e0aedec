package io.gramline.server.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Value;
import io.gramline.v1.ModelSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that reading a file gives. Each row is its features by name, with its label and its key. */
record Reading(Layout layout, List<Map<String, Object>> rows, List<FileRow.Rejected> rejected, List<String> notes) {
    static final Layout NEW_MODEL = Layout.of(ModelSettings.getDefaultInstance());

    static Reading of(String text) {
        return of(text, ColumnChoices.NONE);
    }

    static Reading of(String text, ColumnChoices choices) {
        return read(text.getBytes(UTF_8), ReadOptions.DEFAULTS, NEW_MODEL, choices, true);
    }

    static Reading of(String text, ReadOptions options) {
        return read(text.getBytes(UTF_8), options, NEW_MODEL, ColumnChoices.NONE, true);
    }

    /** Reads another file for the model that this one made, through the settings that the model stores. */
    Reading then(String text, boolean learning) {
        Layout stored = Layout.of(layout.declareIn(ModelSettings.getDefaultInstance()));
        return read(text.getBytes(UTF_8), ReadOptions.DEFAULTS, stored, ColumnChoices.NONE, learning);
    }

    static Reading read(byte[] bytes, ReadOptions options, Layout known, ColumnChoices choices, boolean learning) {
        List<String> notes = new ArrayList<>();
        Table table;
        try {
            table = Table.open(new ByteArrayInputStream(bytes), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        RowReader reader = learning
                ? RowReader.forLearning(table, known, choices, notes::add)
                : RowReader.forPredicting(table, known, choices, notes::add);
        Reading reading = new Reading(reader.layout(), new ArrayList<>(), new ArrayList<>(), notes);
        for (FileRow row = reader.next(); row != null; row = reader.next()) {
            if (row instanceof FileRow.Usable usable) {
                reading.rows.add(toMap(usable));
            } else {
                reading.rejected.add((FileRow.Rejected) row);
            }
        }
        return reading;
    }

    List<Object> column(String name) {
        return rows.stream().map(row -> row.get(name)).toList();
    }

    private static Map<String, Object> toMap(FileRow.Usable row) {
        Map<String, Object> cells = new TreeMap<>();
        row.toMessage(List.of()).getFeaturesMap().forEach((name, value) -> cells.put(name, plain(value)));
        if (row.label().getKindCase() != Value.KindCase.KIND_NOT_SET) {
            cells.put("label", plain(row.label()));
        }
        if (!row.key().isEmpty()) {
            cells.put("key", row.key());
        }
        return cells;
    }

    private static Object plain(Value value) {
        return value.hasListValue()
                ? value.getListValue().getValuesList().stream()
                        .map(Reading::plain)
                        .toList()
                : value.getAllFields().values().iterator().next();
    }
}
