package io.gramline.streams.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.utils.Bytes;

/**
 * The keys of a partition's one store. Numbers are big-endian, so keys sort as they do. All that a model's key owns
 * lies in one range, under an id that is never used again.
 *
 * <pre>
 * 0                                  PartitionState
 * 1 model                            ModelState
 * 2 keyId                            KeyHead
 * 3 keyId 0                          KeyTally
 * 3 keyId 1 sequence                 LogPage, under its first entry
 * 3 keyId 2 sequence chunk           CheckpointChunk
 * 3 keyId 3 index                    LearnerPiece of an import
 * 3 keyId 4 id                       IdState
 * 3 keyId 5                          KeyHead as it was created, which names the key
 * 4 first key of a range to delete   its last key
 * 5 expiry keyId id                  nothing
 * </pre>
 */
final class StoreKeys {
    static final Bytes PARTITION = Bytes.wrap(new byte[] {0});
    static final byte MODELS = 1;
    static final byte HEADS = 2;
    private static final byte OWNED = 3;
    static final byte TRASH = 4;
    private static final byte EXPIRIES = 5;

    private StoreKeys() {}

    static Bytes model(String name) {
        return prefixed(MODELS, name.getBytes(UTF_8));
    }

    static Bytes head(long keyId) {
        return Bytes.wrap(ByteBuffer.allocate(9).put(HEADS).putLong(keyId).array());
    }

    /** Also the first of all that a key owns. */
    static Bytes tally(long keyId) {
        return Bytes.wrap(owned(keyId, 0, 0).array());
    }

    static Bytes page(long keyId, long sequence) {
        return Bytes.wrap(owned(keyId, 1, 8).putLong(sequence).array());
    }

    static long sequence(Bytes page) {
        return ByteBuffer.wrap(page.get()).getLong(10);
    }

    static Bytes checkpoint(long keyId, long sequence, int chunk) {
        return Bytes.wrap(owned(keyId, 2, 12).putLong(sequence).putInt(chunk).array());
    }

    static Bytes piece(long keyId, int index) {
        return Bytes.wrap(owned(keyId, 3, 4).putInt(index).array());
    }

    static Bytes id(long keyId, String id) {
        byte[] text = id.getBytes(UTF_8);
        return Bytes.wrap(owned(keyId, 4, text.length).put(text).array());
    }

    static Bytes name(long keyId) {
        return Bytes.wrap(owned(keyId, 5, 0).array());
    }

    static Bytes afterOwned(long keyId) {
        return Bytes.wrap(owned(keyId, 0xff, 0).array());
    }

    static Bytes trash(Bytes first) {
        return prefixed(TRASH, first.get());
    }

    static Bytes expiry(long timeMs, long keyId, String id) {
        byte[] text = id.getBytes(UTF_8);
        return Bytes.wrap(ByteBuffer.allocate(17 + text.length)
                .put(EXPIRIES)
                .putLong(timeMs)
                .putLong(keyId)
                .put(text)
                .array());
    }

    static IdStore.Expiry expiry(Bytes key) {
        ByteBuffer bytes = ByteBuffer.wrap(withoutPrefix(key));
        return new IdStore.Expiry(
                bytes.getLong(), bytes.getLong(), UTF_8.decode(bytes).toString());
    }

    static byte[] withoutPrefix(Bytes key) {
        return Arrays.copyOfRange(key.get(), 1, key.get().length);
    }

    private static Bytes prefixed(byte prefix, byte[] rest) {
        return Bytes.wrap(
                ByteBuffer.allocate(1 + rest.length).put(prefix).put(rest).array());
    }

    private static ByteBuffer owned(long keyId, int part, int rest) {
        return ByteBuffer.allocate(10 + rest).put(OWNED).putLong(keyId).put((byte) part);
    }
}
