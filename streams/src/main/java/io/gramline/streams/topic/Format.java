package io.gramline.streams.topic;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.gramline.core.codec.Envelope;
import io.gramline.streams.v1.CheckpointChunk;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.IdState;
import io.gramline.streams.v1.KeyHead;
import io.gramline.streams.v1.KeyStatus;
import io.gramline.streams.v1.KeyTally;
import io.gramline.streams.v1.LearnerPiece;
import io.gramline.streams.v1.Marks;
import io.gramline.streams.v1.ModelState;
import io.gramline.streams.v1.Outcome;
import io.gramline.streams.v1.PartitionState;
import io.gramline.streams.v1.PartitionStatus;
import io.gramline.streams.v1.Progress;
import io.gramline.streams.v1.Replayed;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Snapshot;
import java.util.ArrayList;
import java.util.List;

/** A named, versioned and checksummed format of an internal topic or of the store. */
public record Format<T extends MessageLite>(String kind, int version, Parser<T> parser) {
    public static final Format<Routed> ROUTED = new Format<>("log", 1, Routed.parser());
    public static final Format<Command> COMMAND = new Format<>("command", 1, Command.parser());
    public static final Format<Outcome> OUTCOME = new Format<>("outcome", 1, Outcome.parser());
    public static final Format<Marks> RECEIPT = new Format<>("receipt", 1, Marks.parser());
    public static final Format<Progress> PROGRESS = new Format<>("progress", 1, Progress.parser());
    /** Its version also stands for the layout of the store's keys. */
    public static final Format<PartitionState> PARTITION = new Format<>("partition", 1, PartitionState.parser());

    public static final Format<ModelState> MODEL = new Format<>("model state", 1, ModelState.parser());
    public static final Format<KeyHead> HEAD = new Format<>("key head", 1, KeyHead.parser());
    public static final Format<KeyTally> TALLY = new Format<>("tally", 1, KeyTally.parser());
    public static final Format<IdState> ID = new Format<>("id", 1, IdState.parser());
    public static final Format<CheckpointChunk> CHECKPOINT = new Format<>("checkpoint", 1, CheckpointChunk.parser());
    public static final Format<Snapshot> SNAPSHOT = new Format<>("snapshot", 1, Snapshot.parser());
    public static final Format<KeyStatus> STATUS = new Format<>("key status", 1, KeyStatus.parser());
    public static final Format<PartitionStatus> PARTITION_STATUS =
            new Format<>("partition status", 1, PartitionStatus.parser());
    public static final Format<LearnerPiece> PIECE = new Format<>("learner piece", 1, LearnerPiece.parser());
    public static final Format<Replayed> REPLAYED = new Format<>("replayed", 1, Replayed.parser());

    /** Well under the 1 MiB that brokers allow a record by default. */
    public static final int CHUNK_BYTES = 512 << 10;

    /** Leaves room for a key and headers in the smallest record that a topic may allow. */
    public static final int LARGEST_VALUE_BYTES = 968 << 10;

    public byte[] write(T message) {
        return Envelope.seal(kind, version, message);
    }

    /** Throws a {@code StoredFormatException} if the bytes are damaged or from a newer release. */
    public T read(byte[] bytes) {
        return Envelope.open(kind, version, bytes, parser);
    }

    /** Splits bytes into parts that each fit in a record; at least one. */
    public static List<ByteString> chunks(ByteString bytes) {
        List<ByteString> chunks = new ArrayList<>();
        int from = 0;
        do {
            chunks.add(bytes.substring(from, Math.min(bytes.size(), from + CHUNK_BYTES)));
            from += CHUNK_BYTES;
        } while (from < bytes.size());
        return chunks;
    }

    public static List<LearnerPiece> pieces(String key, long version, ByteString learner) {
        List<ByteString> chunks = chunks(learner);
        List<LearnerPiece> pieces = new ArrayList<>();
        for (ByteString chunk : chunks) {
            pieces.add(LearnerPiece.newBuilder()
                    .setKey(key)
                    .setVersion(version)
                    .setIndex(pieces.size())
                    .setPieces(chunks.size())
                    .setData(chunk)
                    .build());
        }
        return pieces;
    }
}
