package io.gramline.server.cli.files;

import com.google.common.io.CountingInputStream;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.cli.terminal.Progress;
import io.gramline.server.cli.terminal.StandardStreams;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.table.ColumnChoices;
import io.gramline.server.table.Layout;
import io.gramline.server.table.RowReader;
import io.gramline.server.table.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.time.Duration;

/** The open file of a command: its rows, how far they have been read, and those that were rejected. */
public final class Input implements AutoCloseable {
    private static final int REJECTIONS_NAMED = 100;

    private static final Duration LINGER = Duration.ofMillis(100);

    private final PrintWriter err;
    private final CountingInputStream bytes;
    private final long size;
    private final Table table;
    private long rejected;

    /** @param prompt whether to act on the rows of a slow pipe as they come */
    Input(FileOptions file, PrintWriter err, boolean prompt) {
        this.err = err;
        try {
            size = !StandardStreams.isNamedBy(file.path) && Files.isRegularFile(file.path) ? Files.size(file.path) : -1;
            bytes = new CountingInputStream(StandardStreams.open(file.path));
            table = prompt && size < 0 ? Table.openPipe(bytes, file.reading()) : Table.open(bytes, file.reading());
        } catch (IOException e) {
            throw CommandException.cannot("read " + file.path, e);
        }
    }

    RowReader forLearning(Layout known, ColumnChoices choices) {
        RowReader rows = RowReader.forLearning(table, known, choices, this::note);
        note(rows.layout().describe());
        return rows;
    }

    RowReader forPredicting(Layout known, ColumnChoices choices) {
        return RowReader.forPredicting(table, known, choices, this::note);
    }

    private void note(String message) {
        Terminal.note(err, message);
    }

    Progress progress(String task) {
        return new Progress(err, task, size, Progress.INTERVAL);
    }

    /** Whether a batch that began at a {@link System#nanoTime} should go now, since no further row is coming soon. */
    boolean pauses(long batchBegan) {
        return table.pausesUntil(batchBegan + LINGER.toNanos());
    }

    long bytesRead() {
        return bytes.getCount();
    }

    void reject(long line, String reason) {
        if (++rejected <= REJECTIONS_NAMED) {
            note("line " + line + " is rejected: " + reason);
        } else if (rejected == REJECTIONS_NAMED + 1) {
            note("further rejected lines are only counted");
        }
    }

    long rejected() {
        return rejected;
    }

    /** Ends the command in failure if rows were rejected and none was used. */
    void requireAnyUsed(long used) {
        if (used == 0 && rejected > 0) {
            throw new CommandException("every row was rejected");
        }
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
