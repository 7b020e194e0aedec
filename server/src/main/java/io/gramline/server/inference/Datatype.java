package io.gramline.server.inference;

import com.google.common.primitives.UnsignedLong;
import io.gramline.inference.InferTensorContents;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A tensor's element type. */
enum Datatype {
    BOOL(1),
    UINT8(1),
    UINT16(2),
    UINT32(4),
    UINT64(8),
    INT8(1),
    INT16(2),
    INT32(4),
    INT64(8),
    FP16(2),
    FP32(4),
    FP64(8),
    /** Text, each element of which starts with its length. */
    BYTES(4);

    /** The bytes that an element takes, at the least. */
    final int bytes;

    Datatype(int bytes) {
        this.bytes = bytes;
    }

    static Datatype of(String tensor, String name) {
        return Arrays.stream(values())
                .filter(type -> type.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        Tensor.invalid(tensor, "has datatype '" + name + "'; expected one of " + List.of(values())));
    }

    double read(ByteBuffer raw) {
        return switch (this) {
            case BOOL -> raw.get() == 0 ? 0 : 1;
            case UINT8 -> Byte.toUnsignedInt(raw.get());
            case UINT16 -> Short.toUnsignedInt(raw.getShort());
            case UINT32 -> (double) Integer.toUnsignedLong(raw.getInt());
            case UINT64 -> UnsignedLong.fromLongBits(raw.getLong()).doubleValue();
            case INT8 -> raw.get();
            case INT16 -> raw.getShort();
            case INT32 -> raw.getInt();
            case INT64 -> (double) raw.getLong();
            case FP16 -> half(raw.getShort());
            case FP32 -> raw.getFloat();
            case FP64 -> raw.getDouble();
            case BYTES -> throw new IllegalStateException("text is no number");
        };
    }

    double[] read(InferTensorContents contents) {
        return switch (this) {
            case BOOL ->
                contents.getBoolContentsList().stream()
                        .mapToDouble(flag -> flag ? 1 : 0)
                        .toArray();
            case UINT8, UINT16, UINT32 ->
                contents.getUintContentsList().stream()
                        .mapToDouble(bits -> (double) Integer.toUnsignedLong(bits))
                        .toArray();
            case UINT64 ->
                contents.getUint64ContentsList().stream()
                        .mapToDouble(bits -> UnsignedLong.fromLongBits(bits).doubleValue())
                        .toArray();
            case INT8, INT16, INT32 -> doubles(contents.getIntContentsList());
            case INT64 -> doubles(contents.getInt64ContentsList());
            case FP16, FP32 -> doubles(contents.getFp32ContentsList());
            case FP64 -> doubles(contents.getFp64ContentsList());
            case BYTES -> throw new IllegalStateException("text is no number");
        };
    }

    private static double[] doubles(List<? extends Number> numbers) {
        return numbers.stream().mapToDouble(Number::doubleValue).toArray();
    }

    /** IEEE 754 binary16, which Java reads only from release 20. */
    private static double half(short bits) {
        int exponent = (bits >> 10) & 0x1F;
        int fraction = bits & 0x3FF;
        double size = switch (exponent) {
            case 0 -> Math.scalb((double) fraction, -24);
            case 0x1F -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
            default -> Math.scalb((double) (0x400 + fraction), exponent - 25);
        };
        return bits < 0 ? -size : size;
    }
}
