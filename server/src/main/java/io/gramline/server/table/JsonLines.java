package io.gramline.server.table;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One JSON object a line. Nested values become columns named by their path, such as {@code weather.wind.0}. */
final class JsonLines implements LineSource {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private final BufferedReader text;
    private final List<String> columns = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();
    private long number;
    private int lastWritten;
    private int lastColumn = -1;

    JsonLines(Reader text) {
        this.text = new BufferedReader(new ShortLines(text));
    }

    /** Whether a line is blank, a comment or a code fence. */
    static boolean isFiller(String line) {
        String start = line.stripLeading();
        return start.isEmpty() || start.startsWith("//") || start.startsWith("```");
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public int lastColumn() {
        return lastColumn;
    }

    @Override
    public boolean favoursDecimalComma() {
        return false;
    }

    @Override
    public @Nullable Line next() {
        try {
            for (String line = text.readLine(); line != null; line = text.readLine()) {
                number++;
                if (!isFiller(line)) {
                    return parse(line.strip());
                }
            }
            return null;
        } catch (ShortLines.TooLongException e) {
            throw new TableException("line " + (number + 1) + " has more than " + ShortLines.MOST_CHARS
                    + " characters; write one object a line");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Line parse(String line) throws IOException {
        if (line.indexOf(Cells.UNDECODABLE) >= 0) {
            throw Cells.wrongEncoding("line " + number);
        }
        List<String> cells = new ArrayList<>(Collections.nCopies(columns.size(), ""));
        try (JsonParser parser = JSON.createParser(line.endsWith(",") ? line.substring(0, line.length() - 1) : line)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return new Line(number, cells, "it is not a JSON object");
            }
            readChildren(parser, "", cells);
            if (parser.nextToken() != null) {
                return new Line(number, cells, "it has more than one JSON value");
            }
        } catch (JsonProcessingException e) {
            String reason = e.getOriginalMessage().split(" \\(start marker", -1)[0];
            return new Line(number, cells, "it is not one whole JSON object: " + reason);
        }
        if (lastColumn < 0 && !cells.isEmpty()) {
            lastColumn = lastWritten;
        }
        return new Line(number, cells, null);
    }

    private void readChildren(JsonParser parser, String prefix, List<String> cells) throws IOException {
        boolean named = parser.currentToken() == JsonToken.START_OBJECT;
        for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
            String name = named ? parser.currentName() : Integer.toString(index);
            String path = prefix.isEmpty() ? name : prefix + name;
            JsonToken value = named ? parser.nextToken() : parser.currentToken();
            if (value.isStructStart()) {
                readChildren(parser, path + ".", cells);
                continue;
            }
            lastWritten = placeOf(path);
            while (cells.size() < columns.size()) {
                cells.add("");
            }
            if (value != JsonToken.VALUE_NULL) {
                cells.set(lastWritten, Cells.clean(parser.getText(), number, lastWritten));
            }
        }
    }

    private int placeOf(String path) {
        Integer known = places.get(path);
        if (known != null) {
            return known;
        }
        if (places.size() == Table.MOST_COLUMNS) {
            throw new TableException(
                    "line " + number + " takes the file past " + Table.MOST_COLUMNS + " different keys");
        }
        String name = Cells.clean(path, number, columns.size());
        if (!columns.contains(name)) {
            columns.add(name);
        }
        places.put(path, columns.indexOf(name));
        return columns.indexOf(name);
    }
}
