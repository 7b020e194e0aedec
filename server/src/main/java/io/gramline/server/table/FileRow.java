package io.gramline.server.table;

import com.google.protobuf.Value;
import io.gramline.core.sample.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a file: usable, or rejected with a reason. */
public sealed interface FileRow {
    /** The line on which the row starts, from 1. */
    long line();

    record Rejected(long line, String reason) implements FileRow {}

    /** The features are laid out as {@link Row#named} takes them. */
    final class Usable implements FileRow {
        private final long line;
        private final String key;
        private final List<String> names;
        private final double[] numbers;
        private final @Nullable String @Nullable [] texts;
        private final Value label;

        Usable(
                long line,
                String key,
                List<String> names,
                double[] numbers,
                @Nullable String @Nullable [] texts,
                Value label) {
            this.line = line;
            this.key = key;
            this.names = names;
            this.numbers = numbers;
            this.texts = texts;
            this.label = label;
        }

        @Override
        public long line() {
            return line;
        }

        /** Empty without a key column. */
        public String key() {
            return key;
        }

        /** Has no kind if the file is read for prediction. */
        public Value label() {
            return label;
        }

        public Row toRow() {
            return Row.named(names, numbers, texts);
        }

        /** Uses the compact positional form if the row is all numbers, in the model's own order. */
        public io.gramline.v1.Row toMessage(List<String> modelOrder) {
            io.gramline.v1.Row.Builder row = io.gramline.v1.Row.newBuilder();
            boolean positional = texts == null && names.equals(modelOrder);
            for (int i = 0; i < numbers.length; i++) {
                String text = texts == null ? null : texts[i];
                if (positional) {
                    row.addVector(numbers[i]);
                } else if (text != null) {
                    row.putFeatures(
                            names.get(i),
                            Value.newBuilder().setStringValue(text).build());
                } else if (!Double.isNaN(numbers[i])) {
                    row.putFeatures(
                            names.get(i),
                            Value.newBuilder().setNumberValue(numbers[i]).build());
                }
            }
            return row.build();
        }
    }
}
