package io.gramline.server.cli.terminal;

import java.io.PrintWriter;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A progress bar that appears once the work proves long: redrawn on a terminal, and a line now and then in a log. */
public final class Progress implements AutoCloseable {
    private static final int WIDTH = 79;
    private static final boolean REDRAWN = !Terminal.ERASE_LINE.isEmpty();
    public static final Duration INTERVAL = REDRAWN ? Duration.ofMillis(250) : Duration.ofSeconds(10);

    private final PrintWriter err;
    private final Duration interval;
    private final ProgressBar bar;
    private final long started = System.nanoTime();
    private volatile boolean closed;

    /** @param bytes the size of the input; negative if it is not known */
    public Progress(PrintWriter err, String task, long bytes, Duration interval) {
        this.err = err;
        this.interval = interval;
        this.bar = new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(bytes)
                .setUnit(" kB", 1_000)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis((int) interval.toMillis())
                .continuousUpdate()
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                .build();
    }

    private synchronized void draw(String line) {
        if (!closed && System.nanoTime() - started >= interval.toNanos()) {
            err.print(Terminal.ERASE_LINE + line + (REDRAWN ? "" : System.lineSeparator()));
            err.flush();
        }
    }

    public void reached(long bytes) {
        bar.stepTo(bytes);
    }

    /** Clears the way for output, which may go to the same terminal. */
    public synchronized void erase() {
        err.print(Terminal.ERASE_LINE);
        err.flush();
    }

    @Override
    public void close() {
        closed = true;
        erase();
        bar.close();
    }
}
