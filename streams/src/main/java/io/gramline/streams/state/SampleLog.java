package io.gramline.streams.state;

import static com.google.common.primitives.Bytes.concat;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Positions;
import io.gramline.streams.v1.LogPage;
import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Routed;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * One key's samples and commands, by sequence number.
 *
 * <p>A record in the store costs more than a small model's learning, so entries that come together share a page. Each
 * append writes the whole page again, since a commit may follow any record; the store's cache passes on only the last
 * of these writes. A page lies within one group of {@value #GROUP} sequence numbers, so it can be found without a scan.
 */
public final class SampleLog {
    static final int GROUP = 32;

    /** A page that has passed this size takes no further entry. */
    private static final int PAGE_BYTES = 8 << 10;

    private record Page(long first, List<ByteString> entries) {
        boolean holds(long sequence) {
            return sequence >= first && sequence < end();
        }

        long end() {
            return first + entries.size();
        }
    }

    private final KeyValueStore<Bytes, byte[]> store;
    private final long keyId;
    private final List<SampleLog> open;
    private long next, openFrom;
    private byte @Nullable [] openPage;

    /** The log enters itself in {@code open} when it starts to hold a page in memory. */
    SampleLog(KeyValueStore<Bytes, byte[]> store, long keyId, List<SampleLog> open) {
        this.store = store;
        this.keyId = keyId;
        this.open = open;
    }

    /** Finds the end, at or after a sequence number, and reports the origins that come after the saved positions. */
    void recover(long from, Positions saved, Consumer<Position> later) {
        next = from;
        try (var newestFirst =
                store.reverseRange(StoreKeys.page(keyId, groupStart(from)), StoreKeys.page(keyId, Long.MAX_VALUE))) {
            while (newestFirst.hasNext()) {
                var record = newestFirst.next();
                long first = StoreKeys.sequence(record.key);
                // Whatever cannot be read stops the key, and says why, when its learner comes to it.
                try {
                    Page page = parse(first, record.value);
                    next = Math.max(next, page.end());
                    if (!reportOrigins(page, saved, later)) {
                        return;
                    }
                } catch (StoredFormatException e) {
                    next = Math.max(next, groupStart(first) + GROUP);
                }
            }
        }
    }

    /** Returns whether earlier pages may have further ones. */
    private static boolean reportOrigins(Page page, Positions saved, Consumer<Position> later) {
        for (ByteString bytes : Lists.reverse(page.entries())) {
            Routed entry = read(bytes);
            if (entry != null && (!entry.hasOrigin() || saved.covers(entry.getOrigin()))) {
                return false;
            }
            if (entry != null) {
                later.accept(entry.getOrigin());
            }
        }
        return true;
    }

    /** The sequence number that the next entry gets. */
    public long next() {
        return next;
    }

    /** Appends an entry that is already in the log's format. */
    public void append(byte[] entry) {
        byte[] added = LogPage.newBuilder()
                .addEntries(UnsafeByteOperations.unsafeWrap(entry))
                .build()
                .toByteArray();
        if (openPage == null) {
            open.add(this);
        }
        if (openPage == null || openPage.length > PAGE_BYTES || next % GROUP == 0) {
            openFrom = next;
            openPage = added;
        } else {
            openPage = concat(openPage, added);
        }
        store.put(StoreKeys.page(keyId, openFrom), openPage);
        next++;
    }

    /** The next entry starts a page. */
    void closePage() {
        openPage = null;
    }

    public void remove(long sequence) {
        Page page = Objects.requireNonNull(find(sequence));
        closePage();
        store.put(
                StoreKeys.page(keyId, page.first()),
                LogPage.newBuilder()
                        .addAllEntries(page.entries())
                        .setEntries((int) (sequence - page.first()), ByteString.EMPTY)
                        .build()
                        .toByteArray());
    }

    /** Reads fastest in order. It does not see the removal of an entry that it has yet to read. */
    public final class Reader {
        private @Nullable Page page;

        /** Null where an entry was refused, or was a command that has been carried out. */
        public @Nullable Routed entry(long sequence) {
            if (page == null || !page.holds(sequence)) {
                page = find(sequence);
            }
            return page == null ? null : read(page.entries().get((int) (sequence - page.first())));
        }
    }

    public Reader reader() {
        return new Reader();
    }

    private @Nullable Page find(long sequence) {
        for (long first = sequence; first >= groupStart(sequence); first--) {
            byte[] bytes = store.get(StoreKeys.page(keyId, first));
            if (bytes != null) {
                Page page = parse(first, bytes);
                return page.holds(sequence) ? page : null;
            }
        }
        return null;
    }

    private static Page parse(long first, byte[] bytes) {
        try {
            List<ByteString> entries = LogPage.parseFrom(bytes).getEntriesList();
            if (entries.isEmpty()) {
                throw new InvalidProtocolBufferException("no entry");
            }
            return new Page(first, entries);
        } catch (InvalidProtocolBufferException e) {
            throw new StoredFormatException("the stored log is damaged: a page cannot be read", e);
        }
    }

    private static @Nullable Routed read(ByteString entry) {
        return entry.isEmpty() ? null : Format.ROUTED.read(entry.toByteArray());
    }

    static long groupStart(long sequence) {
        return sequence - sequence % GROUP;
    }
}
