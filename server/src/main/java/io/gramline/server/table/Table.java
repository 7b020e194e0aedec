package io.gramline.server.table;

import com.google.common.base.Suppliers;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file as named columns of text. It holds the first rows, on which decisions are made, and streams the rest. */
public final class Table {
    static final int MOST_COLUMNS = 16_384;

    private static final int HEAD_ROWS = 1_000;
    private static final int START_CHARS = 1 << 20;
    private static final Pattern JSON_ARRAY = Pattern.compile("\\s*\\[\\s*\\{");

    /** How long a pipe has to bring its first rows, once it has brought one. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final LineSource lines;
    private final @Nullable Arrivals pipe;
    private final ReadOptions options;
    private final List<Line> head = new ArrayList<>();
    private final Iterator<Line> unread;

    private Table(LineSource lines, ReadOptions options, @Nullable Arrivals pipe, BooleanSupplier paused) {
        this.lines = lines;
        this.pipe = pipe;
        this.options = options;
        for (Line line = lines.next();
                line != null;
                line = head.size() < HEAD_ROWS && (lines.hasReadAhead() || !paused.getAsBoolean())
                        ? lines.next()
                        : null) {
            head.add(line);
        }
        unread = head.iterator();
        if (!head.isEmpty() && head.stream().allMatch(line -> line.fault() != null)) {
            throw new TableException("no row can be read; line " + head.get(0).number() + ": "
                    + head.get(0).fault());
        }
        checkNames();
    }

    /** Reads the first rows. The caller closes the stream. */
    public static Table open(InputStream bytes, ReadOptions options) throws IOException {
        return open(new BufferedReader(decode(bytes, options)), options, null);
    }

    /** For a stream that may be slow: it decides on the rows that come at once, and can tell when more are not at hand. */
    public static Table openPipe(InputStream bytes, ReadOptions options) throws IOException {
        Arrivals pipe = new Arrivals(decode(bytes, options));
        return open(pipe, options, pipe);
    }

    private static Reader decode(InputStream bytes, ReadOptions options) {
        return new InputStreamReader(
                bytes,
                options.encoding()
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(Cells.UNDECODABLE)));
    }

    private static Table open(Reader text, ReadOptions options, @Nullable Arrivals pipe) throws IOException {
        Supplier<Long> deadline = Suppliers.memoize(() -> System.nanoTime() + PATIENCE.toNanos())::get;
        BooleanSupplier paused = () -> pipe != null && pipe.pausesUntil(deadline.get());
        String start = readStart(text, paused);
        String first = start.lines()
                .filter(line -> !JsonLines.isFiller(line))
                .findFirst()
                .orElse("");
        if (start.startsWith("PK\3\4")) {
            throw new TableException("the file is a workbook or a zip archive; save it as CSV");
        }
        if (first.indexOf(0) >= 0) {
            throw Cells.wrongEncoding("line 1");
        }
        if (JSON_ARRAY.matcher(start).lookingAt()) {
            throw new TableException("the file is one JSON array; write one object a line, as jq -c '.[]' does");
        }
        if (first.stripLeading().startsWith("{")) {
            return new Table(new JsonLines(joined(start, text)), options, pipe, paused);
        }
        char separator = options.separator() == null ? Separator.find(start) : options.separator();
        // A hint's line end stays, so that lines keep their numbers.
        String table = Separator.HINT.matcher(start).lookingAt() ? start.substring(first.length()) : start;
        return new Table(
                new DelimitedLines(joined(table, text), separator, options.headerLine(), paused),
                options,
                pipe,
                paused);
    }

    /** Reads the top lines, without a byte order mark. */
    private static String readStart(Reader text, BooleanSupplier paused) throws IOException {
        StringBuilder start = new StringBuilder();
        for (int ends = 0; ends < DelimitedLines.TOP_LINES && start.length() < START_CHARS; ) {
            int next = text.read();
            if (next < 0) {
                break;
            }
            start.append((char) next);
            if (next == '\n' && ++ends >= fewestLines(start) && paused.getAsBoolean()) {
                break;
            }
        }
        return start.substring(start.indexOf("\uFEFF") == 0 ? 1 : 0);
    }

    /** A row of JSON needs no header. */
    private static int fewestLines(StringBuilder start) {
        return start.charAt(0) == '{' ? 1 : 2;
    }

    private static Reader joined(String start, Reader rest) throws IOException {
        if (rest instanceof Arrivals pipe) {
            pipe.unread(start);
            return pipe;
        }
        PushbackReader text = new PushbackReader(rest, start.length() + 1);
        text.unread(start.toCharArray());
        return text;
    }

    private void checkNames() {
        Map<String, Integer> places = new HashMap<>();
        for (int column = 0; column < columns().size(); column++) {
            String name = columns().get(column);
            Integer earlier = name.isEmpty() ? null : places.put(name, column);
            if (earlier != null) {
                throw new TableException("columns " + (earlier + 1) + " and " + (column + 1) + " are both named "
                        + Cells.quote(name) + "; rename one, or say with --header-line which line has the names");
            }
        }
    }

    ReadOptions options() {
        return options;
    }

    List<String> columns() {
        return lines.columns();
    }

    int lastColumn() {
        return lines.lastColumn();
    }

    boolean favoursDecimalComma() {
        return lines.favoursDecimalComma();
    }

    boolean isEmpty() {
        return head.isEmpty();
    }

    /** Returns the cells that a column has in the first rows, without the missing ones. */
    List<Cell> sample(int column) {
        return head.stream()
                .filter(line -> line.fault() == null && !Cells.isMissing(line.cell(column)))
                .map(line -> new Cell(line.number(), line.cell(column)))
                .toList();
    }

    /** Waits for a row or the end, and says whether neither came by a {@link System#nanoTime}. */
    public boolean pausesUntil(long deadline) {
        return pipe != null && !unread.hasNext() && !lines.hasReadAhead() && pipe.pausesUntil(deadline);
    }

    /** How many rows the decisions rest on, if a pause made them fewer than usual; else 0. */
    int shortHead() {
        return head.size() < HEAD_ROWS && pipe != null && !pipe.hasEnded() ? head.size() : 0;
    }

    /** Returns null at the end. */
    @Nullable
    Line next() {
        return unread.hasNext() ? unread.next() : lines.next();
    }

    record Cell(long line, String text) {}
}
