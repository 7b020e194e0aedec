package io.gramline.core.codec;

import io.gramline.stored.v1.ExportHeader;
import io.gramline.stored.v1.ExportPart;
import io.gramline.stored.v1.ExportedKey;
import java.io.IOException;
import java.io.OutputStream;

/** Writes an export file, one key at a time. */
public final class ExportWriter {
    static final String KIND = "export";
    static final int VERSION = 1;

    private final OutputStream out;
    private long keys;

    public ExportWriter(OutputStream out, ExportHeader header) throws IOException {
        this.out = out;
        write(ExportPart.newBuilder().setHeader(header));
    }

    public void add(ExportedKey key) throws IOException {
        write(ExportPart.newBuilder().setKey(key));
        keys++;
    }

    /** A file that was not finished cannot be read. */
    public void finish() throws IOException {
        write(ExportPart.newBuilder().setEnd(keys));
    }

    private void write(ExportPart.Builder part) throws IOException {
        Envelope.sealDelimitedTo(out, KIND, VERSION, part.build());
    }
}
