package io.gramline.streams.state;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.RefusedException;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Positions;
import io.gramline.streams.v1.CheckpointChunk;
import io.gramline.streams.v1.KeptVersion;
import io.gramline.streams.v1.KeyHead;
import io.gramline.streams.v1.KeyTally;
import io.gramline.streams.v1.LearnerPiece;
import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Segment;
import io.gramline.v1.VersionInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * The durable state of one model's key: a log of samples and commands, cut into segments that each begin with a
 * checkpoint of the learner. A learner is a function of what it has learnt, so a kept version is only a place in the
 * log, and a segment lives for as long as a kept version lies in it.
 */
public final class KeyState {
    private final KeyValueStore<Bytes, byte[]> store;
    private final Trash trash;
    private final long id;
    private KeyHead head;
    private KeyTally tally = KeyTally.getDefaultInstance();
    private long next;
    private @Nullable String damage;

    KeyState(KeyValueStore<Bytes, byte[]> store, Trash trash, long id, KeyHead head) {
        this.store = store;
        this.trash = trash;
        this.id = id;
        this.head = head;
    }

    /** Finds the log's end, and reports the origins of the entries that came after the saved positions. */
    void recover(Positions saved, Consumer<Position> later) {
        byte[] stored = store.get(StoreKeys.tally(id));
        try {
            tally = stored == null ? tally : Format.TALLY.read(stored);
        } catch (StoredFormatException e) {
            freeze(e);
        }
        next = Math.max(head.getSettled(), growingSegment().getStart());
        try (KeyValueIterator<Bytes, byte[]> newestFirst =
                store.reverseRange(StoreKeys.entry(id, next), StoreKeys.entry(id, Long.MAX_VALUE))) {
            while (newestFirst.hasNext()) {
                KeyValue<Bytes, byte[]> record = newestFirst.next();
                next = Math.max(next, StoreKeys.sequence(record.key) + 1);
                Routed entry;
                try {
                    entry = Format.ROUTED.read(record.value);
                } catch (StoredFormatException e) {
                    // The key stops, and says why, when its learner comes to this entry.
                    continue;
                }
                if (!entry.hasOrigin() || saved.covers(entry.getOrigin())) {
                    return;
                }
                later.accept(entry.getOrigin());
            }
        }
    }

    /** Keeps all that is stored of this key as it is, since some of it cannot be read. */
    void freeze(StoredFormatException cause) {
        damage = cause.getMessage();
    }

    /** Why the key can take no samples, if it cannot. */
    public @Nullable String damage() {
        return damage;
    }

    public void checkReadable() {
        if (damage != null) {
            throw new StoredFormatException(damage);
        }
    }

    public long id() {
        return id;
    }

    public String model() {
        return head.getModel();
    }

    public String key() {
        return head.getKey();
    }

    public KeyHead head() {
        return head;
    }

    public void save(KeyHead.Builder changed) {
        head = changed.build();
        store.put(StoreKeys.head(id), Format.HEAD.write(head));
    }

    public KeyTally tally() {
        return tally;
    }

    public void count(Consumer<KeyTally.Builder> change) {
        KeyTally.Builder changed = tally.toBuilder();
        change.accept(changed);
        tally = changed.build();
        if (damage == null) {
            store.put(StoreKeys.tally(id), Format.TALLY.write(tally));
        }
    }

    /** The sequence number that the next entry gets. */
    public long next() {
        return next;
    }

    /** Appends an entry that is already in the log's format. */
    public void append(byte[] entry) {
        store.put(StoreKeys.entry(id, next++), entry);
    }

    /** Null where an entry was refused, or was a command that has been carried out. */
    public byte @Nullable [] entry(long sequence) {
        return store.get(StoreKeys.entry(id, sequence));
    }

    public void remove(long sequence) {
        store.put(StoreKeys.entry(id, sequence), null);
    }

    public Segment growingSegment() {
        return head.getSegments(head.getSegmentsCount() - 1);
    }

    /** The segment from which to replay in order to reach a sequence number. */
    public Segment segmentFor(long sequence) {
        int index = head.getSegmentsCount() - 1;
        while (head.getSegments(index).getStart() > sequence) {
            index--;
        }
        return head.getSegments(index);
    }

    public byte[] readCheckpoint(Segment segment) {
        List<ByteString> chunks = new ArrayList<>();
        for (int i = 0; i < segment.getCheckpointChunks(); i++) {
            chunks.add(Format.CHECKPOINT
                    .read(required(StoreKeys.checkpoint(id, segment.getStart(), i)))
                    .getData());
        }
        return ByteString.copyFrom(chunks).toByteArray();
    }

    /** Starts a segment with the learner as it is after the entries before a sequence number. */
    public void checkpoint(long sequence, byte[] learner) {
        List<ByteString> chunks = Format.chunks(UnsafeByteOperations.unsafeWrap(learner));
        for (int i = 0; i < chunks.size(); i++) {
            CheckpointChunk chunk =
                    CheckpointChunk.newBuilder().setData(chunks.get(i)).build();
            store.put(StoreKeys.checkpoint(id, sequence, i), Format.CHECKPOINT.write(chunk));
        }
        saveTrimmed(head.toBuilder()
                .setSegments(
                        head.getSegmentsCount() - 1,
                        growingSegment().toBuilder().setEnd(sequence))
                .addSegments(Segment.newBuilder().setStart(sequence).setCheckpointChunks(chunks.size())));
    }

    public Optional<KeptVersion> version(long version) {
        return head.getVersionsList().stream()
                .filter(kept -> kept.getInfo().getVersion() == version)
                .findFirst();
    }

    /** Records a new version at a sequence number, and lets go of older ones beyond a number. */
    public void addVersion(VersionInfo info, long sequence, int most) {
        List<KeptVersion> versions = new ArrayList<>(head.getVersionsList());
        versions.add(
                KeptVersion.newBuilder().setInfo(info).setSequence(sequence).build());
        saveTrimmed(head.toBuilder()
                .setVersion(info.getVersion())
                .setSettled(sequence)
                .clearVersions()
                .addAllVersions(VersionThinning.thin(versions, most, head.getPinned())));
    }

    /** Cuts each closed segment back to its last kept version, and drops those that have none. */
    private void saveTrimmed(KeyHead.Builder changed) {
        List<Segment> segments = List.copyOf(changed.getSegmentsList());
        changed.clearSegments();
        for (int i = 0; i < segments.size() - 1; i++) {
            Segment segment = segments.get(i);
            long following = segments.get(i + 1).getStart();
            long needed = -1;
            for (KeptVersion version : changed.getVersionsList()) {
                if (version.getSequence() >= segment.getStart() && version.getSequence() < following) {
                    needed = Math.max(needed, version.getSequence());
                }
            }
            long end = Math.max(needed, segment.getStart());
            if (end < segment.getEnd()) {
                trash.add(StoreKeys.entry(id, end), StoreKeys.entry(id, segment.getEnd() - 1));
            }
            if (needed >= 0) {
                changed.addSegments(segment.toBuilder().setEnd(end));
            } else if (segment.getCheckpointChunks() > 0) {
                trash.add(
                        StoreKeys.checkpoint(id, segment.getStart(), 0),
                        StoreKeys.checkpoint(id, segment.getStart(), segment.getCheckpointChunks()));
            }
        }
        save(changed.addSegments(segments.get(segments.size() - 1)));
    }

    public void stage(LearnerPiece piece) {
        store.put(StoreKeys.piece(id, piece.getIndex()), Format.PIECE.write(piece));
    }

    /** Removes the staged pieces of an imported learner, and returns them joined. */
    public byte[] takeStaged(int pieces) {
        List<ByteString> parts = new ArrayList<>();
        for (int i = 0; i < pieces; i++) {
            parts.add(Format.PIECE.read(required(StoreKeys.piece(id, i))).getData());
            store.put(StoreKeys.piece(id, i), null);
        }
        return ByteString.copyFrom(parts).toByteArray();
    }

    void delete() {
        store.put(StoreKeys.head(id), null);
        trash.add(StoreKeys.tally(id), StoreKeys.afterOwned(id));
    }

    /** Names the key in a log. */
    @Override
    public String toString() {
        return RefusedException.describe(model(), key()).replaceAll("\\p{Cntrl}", "?");
    }

    private byte[] required(Bytes key) {
        byte[] value = store.get(key);
        if (value == null) {
            throw new IllegalStateException("a part of the stored learner is missing");
        }
        return value;
    }
}
