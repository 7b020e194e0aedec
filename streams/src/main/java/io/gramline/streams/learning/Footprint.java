package io.gramline.streams.learning;

import com.google.protobuf.Value;
import io.gramline.core.feature.Layout;
import io.gramline.core.model.Model;
import io.gramline.core.sample.Row;
import io.gramline.core.settings.Settings;
import io.gramline.streams.v1.KeySize;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Sample;

/** Estimates of the heap that a served key takes. */
public final class Footprint {
    static final long KEY_BYTES = 12 << 10;

    private static final int POINT_BYTES = 100;

    /** A value is held raw and encoded in the model, and raw in its uncertainty. */
    private static final int VALUE_BYTES = 24;

    /** Text becomes a column for each category. */
    private static final int TEXT_BYTES = 128;

    private static final int PAIR_BYTES = 4;

    private Footprint() {}

    static long bytes(long points, int pointBytes) {
        return KEY_BYTES + points * pointBytes + points * points * PAIR_BYTES;
    }

    static long points(KeySize size) {
        return Math.min(size.getBudget(), size.getSamples());
    }

    static int budget(ModelSettings settings) {
        return settings.hasBudget() ? settings.getBudget() : Settings.DEFAULTS.budget();
    }

    public static KeySize of(Model model) {
        int textBytes = model.predictor().fit().basis().sources().stream()
                .mapToInt(point -> textBytes(point.row()))
                .max()
                .orElse(0);
        return KeySize.newBuilder()
                .setBudget(model.layout().settings().budget())
                .setSamples(model.progress().samplesLearned())
                .setPointBytes(pointBytes(model.layout(), textBytes))
                .build();
    }

    /** A point is as wide as its layout, however few features its own sample had. */
    static int pointBytes(Layout layout, int textBytes) {
        int outputs = Math.max(layout.outputs(), layout.classes().size());
        return POINT_BYTES + VALUE_BYTES * (layout.schema().names().size() + outputs - 1) + textBytes;
    }

    /** For a key's first sample, which no learner has seen yet. */
    static int pointBytes(Sample sample) {
        int values = sample.getVectorCount()
                + sample.getFeaturesCount()
                + sample.getLabel().getListValue().getValuesCount();
        int texts = sample.getFeaturesMap().values().stream()
                .filter(Value::hasStringValue)
                .mapToInt(text -> textBytes(text.getStringValue()))
                .sum();
        return POINT_BYTES + VALUE_BYTES * values + texts;
    }

    static int textBytes(Row row) {
        int bytes = 0;
        for (int i = 0; row.hasTexts() && i < row.size(); i++) {
            String text = row.text(i);
            bytes += text == null ? 0 : textBytes(text);
        }
        return bytes;
    }

    private static int textBytes(String text) {
        return TEXT_BYTES + 2 * text.length();
    }
}
