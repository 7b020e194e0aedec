package io.gramline.server.inference;

import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import io.gramline.core.sample.Limits;
import io.gramline.server.limits.Lease;
import io.gramline.server.limits.Weights;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** A named array of numbers or of texts, row by row, whose shape has been checked against its elements. */
final class Tensor {
    final String name;
    final List<Long> shape;
    final boolean isText;

    /** Empty for text. */
    final double[] numbers;

    /** Empty for numbers. */
    final List<String> texts;

    private Tensor(String name, List<Long> shape, boolean isText, double[] numbers, List<String> texts) {
        this.name = name;
        this.shape = shape;
        this.isText = isText;
        this.numbers = numbers;
        this.texts = texts;
        int given = numbers.length + texts.size();
        if (elements(name, shape) != given) {
            throw invalid(name, "has " + given + " elements, which do not fill its shape " + shape);
        }
    }

    static Tensor ofNumbers(String name, List<Long> shape, double[] numbers) {
        return new Tensor(name, shape, false, numbers, List.of());
    }

    static Tensor ofTexts(String name, List<Long> shape, List<String> texts) {
        return new Tensor(name, shape, true, new double[0], texts);
    }

    static Tensor ofRaw(String name, List<Long> shape, Datatype type, ByteString bytes, Lease lease) {
        lease.take((long) bytes.size() / type.bytes * (type == Datatype.BYTES ? Weights.OBJECT / 2 : Double.BYTES));
        ByteBuffer raw = bytes.asReadOnlyByteBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
        if (type == Datatype.BYTES) {
            List<String> texts = new ArrayList<>();
            while (raw.hasRemaining()) {
                int length = raw.remaining() < type.bytes ? -1 : raw.getInt();
                if (length < 0 || length > raw.remaining()) {
                    throw invalid(name, "has an element whose length runs past the end of its bytes");
                }
                texts.add(text(name, ByteString.copyFrom(raw, length)));
            }
            return ofTexts(name, shape, texts);
        }
        if (elements(name, shape) * type.bytes != bytes.size()) {
            throw invalid(
                    name, "has " + bytes.size() + " bytes, which do not match its shape " + shape + " of " + type);
        }
        double[] numbers = new double[bytes.size() / type.bytes];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = type.read(raw);
        }
        return ofNumbers(name, shape, numbers);
    }

    static String text(String name, ByteString element) {
        if (!element.isValidUtf8()) {
            throw invalid(name, "has an element that is not UTF-8 text");
        }
        return element.toStringUtf8();
    }

    /** In floating point, so that no shape overflows. */
    private static double elements(String name, List<Long> shape) {
        if (shape.isEmpty() || shape.size() > 2) {
            throw invalid(name, "has " + shape.size() + " dimensions; expected [rows] or [rows, columns]");
        }
        if (shape.stream().anyMatch(size -> size < 1)) {
            throw invalid(name, "has shape " + shape + "; no dimension may be negative or 0");
        }
        return shape.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b);
    }

    static StatusRuntimeException invalid(String name, String fault) {
        return Status.INVALID_ARGUMENT
                .withDescription("tensor '" + Ascii.truncate(name, Limits.NAME_LENGTH, "...") + "' " + fault)
                .asRuntimeException();
    }

    int size() {
        return isText ? texts.size() : numbers.length;
    }

    Datatype datatype() {
        return isText ? Datatype.BYTES : Datatype.FP64;
    }

    ByteString toRaw() {
        List<ByteString> elements = texts.stream().map(ByteString::copyFromUtf8).toList();
        ByteBuffer raw = ByteBuffer.allocate(size() * datatype().bytes
                        + elements.stream().mapToInt(ByteString::size).sum())
                .order(ByteOrder.LITTLE_ENDIAN);
        elements.forEach(element -> element.copyTo(raw.putInt(element.size())));
        for (double number : numbers) {
            raw.putDouble(number);
        }
        return ByteString.copyFrom(raw.flip());
    }
}
