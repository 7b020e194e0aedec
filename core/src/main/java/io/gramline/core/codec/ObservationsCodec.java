package io.gramline.core.codec;

import static io.gramline.core.codec.NumbersCodec.require;

import io.gramline.core.sample.Observation;
import io.gramline.core.sample.Row;
import io.gramline.stored.v1.StoredObservations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored form of a list of samples. */
final class ObservationsCodec {
    private ObservationsCodec() {}

    static StoredObservations toStored(List<Observation> samples) {
        int width =
                samples.stream().mapToInt(sample -> sample.row().size()).max().orElse(0);
        StoredObservations.Builder stored = StoredObservations.newBuilder();
        for (int i = 0; i < samples.size(); i++) {
            Row row = samples.get(i).row();
            stored.addWidths(row.size());
            for (int j = 0; row.hasTexts() && j < row.size(); j++) {
                String text = row.text(j);
                if (text != null) {
                    stored.addTextCells(i * width + j).addTexts(text);
                }
            }
        }
        double[] numbers = new double[width];
        return stored.setNumbers(NumbersCodec.toStored(samples.size(), width, i -> {
                    Arrays.setAll(numbers, samples.get(i).row()::number);
                    return numbers;
                }))
                .setLabels(NumbersCodec.toStored(
                        samples.size(),
                        samples.isEmpty() ? 0 : samples.get(0).label().length,
                        i -> samples.get(i).label()))
                .build();
    }

    static List<Observation> toObservations(StoredObservations stored) {
        List<double[]> numbers = NumbersCodec.toRows(stored.getNumbers()),
                labels = NumbersCodec.toRows(stored.getLabels());
        int width = stored.getNumbers().getColumns(), nextText = 0;
        List<Observation> samples = new ArrayList<>();
        for (int i = 0; i < numbers.size(); i++) {
            int size = stored.getWidths(i);
            require(size >= 0 && size <= width);
            @Nullable String[] texts = null;
            for (; nextText < stored.getTextsCount() && stored.getTextCells(nextText) < (i + 1) * width; nextText++) {
                texts = texts == null ? new String[size] : texts;
                texts[stored.getTextCells(nextText) - i * width] = stored.getTexts(nextText);
            }
            samples.add(new Observation(
                    Row.positional(size == width ? numbers.get(i) : Arrays.copyOf(numbers.get(i), size), texts),
                    labels.get(i)));
        }
        return samples;
    }
}
