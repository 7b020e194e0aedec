package io.gramline.streams.state;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.RefusedException;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Positions;
import io.gramline.streams.v1.CheckpointChunk;
import io.gramline.streams.v1.KeptVersion;
import io.gramline.streams.v1.KeyHead;
import io.gramline.streams.v1.KeyHeadOrBuilder;
import io.gramline.streams.v1.KeyTally;
import io.gramline.streams.v1.LearnerPiece;
import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Segment;
import io.gramline.v1.VersionInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Bytes;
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
    private final SampleLog log;
    private KeyHead head;
    private KeyTally tally = KeyTally.getDefaultInstance();

    private @Nullable String damage;

    KeyState(KeyValueStore<Bytes, byte[]> store, Trash trash, List<SampleLog> openLogs, long id, KeyHead head) {
        log = new SampleLog(store, id, openLogs);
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
        log.recover(Math.max(head.getSettled(), growingSegment().getStart()), saved, later);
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

    public SampleLog log() {
        return log;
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
            if (needed >= 0) {
                changed.addSegments(segment.toBuilder().setEnd(needed));
            } else if (segment.getCheckpointChunks() > 0) {
                trash.add(
                        StoreKeys.checkpoint(id, segment.getStart(), 0),
                        StoreKeys.checkpoint(id, segment.getStart(), segment.getCheckpointChunks()));
            }
        }
        changed.addSegments(segments.get(segments.size() - 1));
        RangeSet<Long> dead = groupsOf(head);
        dead.removeAll(groupsOf(changed));
        dead.asRanges()
                .forEach(range -> trash.add(
                        StoreKeys.page(id, range.lowerEndpoint()), StoreKeys.page(id, range.upperEndpoint() - 1)));
        save(changed);
    }

    /** The sequence numbers of the log's groups that have an entry in some segment. */
    private static RangeSet<Long> groupsOf(KeyHeadOrBuilder head) {
        RangeSet<Long> groups = TreeRangeSet.create();
        for (int i = 0; i < head.getSegmentsCount(); i++) {
            Segment segment = head.getSegments(i);
            long first = SampleLog.groupStart(segment.getStart());
            if (i == head.getSegmentsCount() - 1) {
                groups.add(Range.atLeast(first));
            } else if (segment.getEnd() > segment.getStart()) {
                groups.add(Range.closedOpen(first, SampleLog.groupStart(segment.getEnd() - 1) + SampleLog.GROUP));
            }
        }
        return groups;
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
