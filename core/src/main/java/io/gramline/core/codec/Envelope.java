package io.gramline.core.codec;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.stored.v1.Sealed;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Gives stored bytes a kind, a version and a checksum. */
public final class Envelope {
    private Envelope() {}

    /** The message is written once, in its place, since it may be a whole learner. */
    public static byte[] seal(String kind, int version, MessageLite message) {
        int checksumAt = CodedOutputStream.computeStringSize(Sealed.KIND_FIELD_NUMBER, kind)
                + CodedOutputStream.computeUInt32Size(Sealed.VERSION_FIELD_NUMBER, version)
                + CodedOutputStream.computeTagSize(Sealed.CHECKSUM_FIELD_NUMBER);
        byte[] sealed = new byte
                [checksumAt + Integer.BYTES + CodedOutputStream.computeMessageSize(Sealed.BODY_FIELD_NUMBER, message)];
        try {
            CodedOutputStream out = CodedOutputStream.newInstance(sealed);
            out.writeString(Sealed.KIND_FIELD_NUMBER, kind);
            out.writeUInt32(Sealed.VERSION_FIELD_NUMBER, version);
            out.writeFixed32(Sealed.CHECKSUM_FIELD_NUMBER, 0);
            out.writeMessage(Sealed.BODY_FIELD_NUMBER, message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        CRC32C crc = checksumOf(kind, version);
        crc.update(sealed, sealed.length - message.getSerializedSize(), message.getSerializedSize());
        ByteBuffer.wrap(sealed).order(ByteOrder.LITTLE_ENDIAN).putInt(checksumAt, (int) crc.getValue());
        return sealed;
    }

    static byte[] seal(String kind, int version, ByteString body) {
        return Sealed.newBuilder()
                .setKind(kind)
                .setVersion(version)
                .setChecksum(checksum(kind, version, body))
                .setBody(body)
                .build()
                .toByteArray();
    }

    /** Writes the sealed message as a delimited {@code BytesValue}, with no copy of it in memory. */
    static void sealDelimitedTo(OutputStream out, String kind, int version, MessageLite message) throws IOException {
        CRC32C crc = checksumOf(kind, version);
        message.writeTo(new CheckedOutputStream(OutputStream.nullOutputStream(), crc));
        Sealed header = Sealed.newBuilder()
                .setKind(kind)
                .setVersion(version)
                .setChecksum((int) crc.getValue())
                .build();
        int size = header.getSerializedSize() + CodedOutputStream.computeMessageSize(Sealed.BODY_FIELD_NUMBER, message);

        CodedOutputStream coded = CodedOutputStream.newInstance(out);
        coded.writeUInt32NoTag(CodedOutputStream.computeUInt32Size(BytesValue.VALUE_FIELD_NUMBER, size) + size);
        coded.writeTag(BytesValue.VALUE_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        coded.writeUInt32NoTag(size);
        header.writeTo(coded);
        coded.writeMessage(Sealed.BODY_FIELD_NUMBER, message);
        coded.flush();
    }

    /** The message may share the array, so do not change it afterwards. */
    public static <T> T open(String kind, int newestVersion, byte[] bytes, Parser<T> parser) {
        return open(kind, newestVersion, UnsafeByteOperations.unsafeWrap(bytes), parser);
    }

    static <T> T open(String kind, int newestVersion, ByteString bytes, Parser<T> parser) {
        try {
            Sealed sealed = Sealed.parseFrom(withoutCopies(bytes));
            if (sealed.getVersion() == 0
                    || sealed.getChecksum() != checksum(sealed.getKind(), sealed.getVersion(), sealed.getBody())) {
                throw new StoredFormatException("the stored " + kind + " is damaged: its checksum does not match");
            }
            if (!sealed.getKind().equals(kind)) {
                throw new StoredFormatException(
                        "expected a stored " + kind + ", but found " + InvalidInputException.quote(sealed.getKind()));
            }
            if (Integer.compareUnsigned(sealed.getVersion(), newestVersion) > 0) {
                throw new StoredFormatException(
                        "the stored " + kind + " has format version " + Integer.toUnsignedString(sealed.getVersion())
                                + ", and this Gramline reads up to " + newestVersion + "; upgrade Gramline");
            }
            return parser.parseFrom(withoutCopies(sealed.getBody()));
        } catch (IOException unreadable) {
            throw new StoredFormatException("the stored " + kind + " is damaged, or is not Gramline's", unreadable);
        }
    }

    /** Also builds a value from the message; one whose parts do not fit together counts as damaged. */
    static <M, T> T open(String kind, int newestVersion, byte[] bytes, Parser<M> parser, Function<M, T> build) {
        M message = open(kind, newestVersion, bytes, parser);
        try {
            return build.apply(message);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | java.nio.BufferUnderflowException misfit) {
            throw new StoredFormatException(
                    "the stored " + kind + " is damaged: its parts do not fit together", misfit);
        }
    }

    static CodedInputStream withoutCopies(ByteString bytes) {
        CodedInputStream input = bytes.newCodedInput();
        input.enableAliasing(true);
        return input;
    }

    private static int checksum(String kind, int version, ByteString body) {
        CRC32C crc = checksumOf(kind, version);
        crc.update(body.asReadOnlyByteBuffer());
        return (int) crc.getValue();
    }

    /** What the checksum covers before the body. */
    private static CRC32C checksumOf(String kind, int version) {
        CRC32C crc = new CRC32C();
        crc.update(kind.getBytes(StandardCharsets.UTF_8));
        crc.update(ByteBuffer.allocate(Integer.BYTES).putInt(version).array());
        return crc;
    }
}
