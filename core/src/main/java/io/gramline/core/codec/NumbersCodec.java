package io.gramline.core.codec;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.gramline.core.linalg.Matrix;
import io.gramline.core.linalg.SymmetricMatrix;
import io.gramline.stored.v1.StoredMatrix;
import io.gramline.stored.v1.StoredNumbers;
import io.gramline.stored.v1.StoredSymmetricMatrix;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The stored forms of arrays and matrices. */
final class NumbersCodec {
    /** No stored matrix has a longer side; without the bound, one with no cells could claim any size. */
    private static final int LONGEST_SIDE = 1 << 16;

    private NumbersCodec() {}

    static List<Double> toList(double[] numbers) {
        return Arrays.stream(numbers).boxed().toList();
    }

    static double[] toArray(List<Double> numbers) {
        return numbers.stream().mapToDouble(Double::doubleValue).toArray();
    }

    /** For an array whose length something else fixes. */
    static double[] toArray(List<Double> numbers, int length) {
        require(numbers.size() == length);
        return toArray(numbers);
    }

    static StoredNumbers toStored(double[] numbers) {
        return StoredNumbers.newBuilder().addAllValues(toList(numbers)).build();
    }

    static StoredMatrix toStored(Matrix matrix) {
        return toStored(matrix.rows(), matrix.columns(), matrix::row);
    }

    static StoredMatrix toStored(int rows, int columns, IntFunction<double[]> row) {
        ByteString values =
                write(rows * columns, out -> IntStream.range(0, rows).forEach(i -> out.put(row.apply(i))));
        return StoredMatrix.newBuilder()
                .setRows(rows)
                .setColumns(columns)
                .setValues(values)
                .build();
    }

    static Matrix toMatrix(StoredMatrix stored, int rows, int columns) {
        require(stored.getRows() == rows && stored.getColumns() == columns);
        DoubleBuffer in = read(stored);
        Matrix matrix = new Matrix(rows, columns);
        double[] row = new double[columns];
        for (int i = 0; i < rows; i++) {
            in.get(row);
            matrix.setRow(i, row);
        }
        return matrix;
    }

    static List<double[]> toRows(StoredMatrix stored) {
        DoubleBuffer in = read(stored);
        List<double[]> rows = new ArrayList<>();
        for (int i = 0; i < stored.getRows(); i++) {
            rows.add(new double[stored.getColumns()]);
            in.get(rows.get(i));
        }
        return rows;
    }

    static StoredSymmetricMatrix toStored(SymmetricMatrix matrix) {
        int size = matrix.size();
        return StoredSymmetricMatrix.newBuilder()
                .setSize(size)
                .setValues(write(size * (size + 1) / 2, matrix::putLowerTriangle))
                .build();
    }

    static SymmetricMatrix toMatrix(StoredSymmetricMatrix stored, int size) {
        require(stored.getSize() == size);
        return SymmetricMatrix.fromLowerTriangle(size, read(stored.getValues(), (long) size * (size + 1) / 2));
    }

    private static ByteString write(int count, Consumer<DoubleBuffer> fill) {
        ByteBuffer bytes = ByteBuffer.allocate(count * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        fill.accept(bytes.asDoubleBuffer());
        return UnsafeByteOperations.unsafeWrap(bytes.array());
    }

    private static DoubleBuffer read(StoredMatrix stored) {
        int rows = stored.getRows(), columns = stored.getColumns();
        require(Math.min(rows, columns) >= 0 && Math.max(rows, columns) <= LONGEST_SIDE);
        return read(stored.getValues(), (long) rows * columns);
    }

    private static DoubleBuffer read(ByteString values, long count) {
        require(values.size() == count * Double.BYTES);
        return values.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
    }

    /** {@link Envelope} reports the exception as damage. */
    static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException("stored sizes differ");
        }
    }
}
