package io.gramline.server.limits;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Limits;
import java.io.IOException;

/**
 * Upper estimates of the heap that a request takes once it is parsed and worked on. Its size alone says little, since
 * two bytes on the wire can become an object. So a pass that allocates nothing counts the objects first.
 */
public final class Weights {
    /** What any call holds, besides its messages. */
    public static final int CALL = 8 << 10;

    /** A number in an array, with its copies. */
    public static final int NUMBER = 24;

    /** A message or a text. */
    public static final int OBJECT = 80;

    /** A value under a name: the entry, the name and the value. */
    public static final int NAMED_VALUE = 3 * OBJECT;

    private static final int JSON_MARK = 160;
    private static final int JSON_COPIES = 4;

    private Weights() {}

    public static long ofProtobuf(Descriptor type, byte[] message) throws IOException {
        return 2L * message.length + objects(type, CodedInputStream.newInstance(message), 1);
    }

    private static long objects(Descriptor type, CodedInputStream in, int depth) throws IOException {
        checkNesting(depth);
        long weight = OBJECT;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            if (field == null || WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                in.skipField(tag);
                weight += NUMBER;
            } else if (field.getType() == FieldDescriptor.Type.MESSAGE) {
                int outer = in.pushLimit(in.readRawVarint32());
                weight += objects(field.getMessageType(), in, depth + 1);
                in.popLimit(outer);
            } else {
                int length = in.readRawVarint32();
                in.skipRawBytes(length);
                weight += field.isPackable() ? (long) NUMBER * length / fewestBytes(field) : OBJECT;
            }
        }
        return weight;
    }

    private static int fewestBytes(FieldDescriptor packed) {
        return switch (packed.getLiteType().getWireType()) {
            case WireFormat.WIRETYPE_FIXED64 -> Long.BYTES;
            case WireFormat.WIRETYPE_FIXED32 -> Integer.BYTES;
            default -> 1;
        };
    }

    /** Marks count inside texts too, which errs on the safe side. */
    public static long ofJson(ByteString json) {
        long marks = 0;
        int depth = 0;
        boolean inText = false;
        boolean escaped = false;
        for (ByteString.ByteIterator bytes = json.iterator(); bytes.hasNext(); ) {
            byte next = bytes.nextByte();
            boolean opens = next == '{' || next == '[';
            if (opens || next == ',' || next == ':') {
                marks++;
            }
            if (inText) {
                inText = escaped || next != '"';
                escaped = !escaped && next == '\\';
            } else if (opens) {
                checkNesting(++depth);
            } else if (next == '}' || next == ']') {
                depth--;
            } else {
                inText = next == '"';
            }
        }
        return (long) JSON_COPIES * json.size() + JSON_MARK * marks;
    }

    private static void checkNesting(int depth) {
        if (depth > Limits.NESTING) {
            throw new InvalidInputException("the request is nested more than " + Limits.NESTING + " levels deep");
        }
    }
}
