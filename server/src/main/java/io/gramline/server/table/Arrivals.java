package io.gramline.server.table;

import com.google.common.base.CharMatcher;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.Reader;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The text of a pipe, which can tell whether another line is at hand. It hands out one line at a time, so that no
 * parser above it holds lines that it does not know of.
 */
final class Arrivals extends Reader {
    private static final int CHUNK_CHARS = 1 << 16;

    /** Whole lines, as a rule. The last has no text, and says why if reading failed. */
    private record Chunk(String text, @Nullable IOException failure) {}

    private final BlockingQueue<Chunk> chunks = new ArrayBlockingQueue<>(16);
    private final Thread pump;
    private String text = "";
    private int at;
    private @Nullable Chunk last;

    Arrivals(Reader source) {
        pump = new Thread(() -> pump(source), "gramline-input");
        pump.setDaemon(true);
        pump.start();
    }

    private void pump(Reader source) {
        char[] buffer = new char[CHUNK_CHARS];
        StringBuilder pending = new StringBuilder();
        IOException failure = null;
        try {
            try {
                for (int count = source.read(buffer); count >= 0; count = source.read(buffer)) {
                    pending.append(buffer, 0, count);
                    pass(pending, pending.length() > CHUNK_CHARS ? pending.length() : pending.lastIndexOf("\n") + 1);
                }
                pass(pending, pending.length());
            } catch (IOException e) {
                failure = e;
            }
            chunks.put(new Chunk("", failure));
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void pass(StringBuilder pending, int length) throws InterruptedException {
        if (length > 0) {
            chunks.put(new Chunk(pending.substring(0, length), null));
            pending.delete(0, length);
        }
    }

    /** Waits for a line that is not blank, or for the end, and says whether neither came by a {@link System#nanoTime}. */
    boolean pausesUntil(long deadline) {
        while (last == null
                && CharMatcher.whitespace().negate().indexIn(text, at) < 0
                && text.length() - at < CHUNK_CHARS) {
            Chunk next;
            try {
                next = chunks.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return true;
            }
            if (next == null) {
                return true;
            }
            add(next);
        }
        return false;
    }

    private void add(Chunk chunk) {
        last = chunk.text().isEmpty() ? chunk : null;
        text = text.substring(at) + chunk.text();
        at = 0;
    }

    boolean hasEnded() {
        return last != null;
    }

    void unread(String start) {
        text = start + text.substring(at);
        at = 0;
    }

    @Override
    public int read(char[] into, int offset, int most) throws IOException {
        if (at == text.length() && last == null) {
            add(Uninterruptibles.takeUninterruptibly(chunks));
        }
        if (at == text.length() && last != null) {
            if (last.failure() != null) {
                throw last.failure();
            }
            return -1;
        }
        int count = 0;
        for (char next = 0; next != '\n' && count < most && at < text.length(); count++) {
            next = text.charAt(at++);
            into[offset + count] = next;
        }
        return count;
    }

    @Override
    public void close() {
        pump.interrupt();
    }
}
