package io.gramline.server.table;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Refuses a line that is too long, before a reader of whole lines holds it. */
final class ShortLines extends FilterReader {
    static final int MOST_CHARS = 16 << 20;

    static final class TooLongException extends IOException {
        private static final long serialVersionUID = 1;
    }

    private long sinceLineEnd;

    ShortLines(Reader text) {
        super(text);
    }

    @Override
    public int read(char[] buffer, int from, int most) throws IOException {
        if (sinceLineEnd > MOST_CHARS) {
            throw new TooLongException();
        }
        int count = super.read(buffer, from, most);
        int open = 0;
        while (open < count && buffer[from + count - 1 - open] != '\n' && buffer[from + count - 1 - open] != '\r') {
            open++;
        }
        sinceLineEnd = open == count ? sinceLineEnd + open : open;
        return count;
    }
}
