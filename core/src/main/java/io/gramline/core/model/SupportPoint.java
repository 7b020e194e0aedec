package io.gramline.core.model;

import io.gramline.core.feature.Layout;
import io.gramline.core.sample.Label;
import io.gramline.core.sample.Observation;
import io.gramline.core.sample.Row;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A sample that a model holds, as it was sent.
 *
 * @param features a Double or a String by name; missing ones are left out
 */
public record SupportPoint(Map<String, Object> features, Label label) {
    static SupportPoint of(Layout layout, Observation source) {
        Map<String, Object> features = new LinkedHashMap<>();
        Row row = source.row();
        for (int i = 0; i < row.size(); i++) {
            String name = layout.schema().names().get(i), text = row.text(i);
            if (text != null) {
                features.put(name, text);
            } else if (!Double.isNaN(row.number(i))) {
                features.put(name, row.number(i));
            }
        }
        Label label = layout.classifies()
                ? Label.of(layout.classes().get((int) source.label()[0]))
                : Label.of(source.label());
        return new SupportPoint(features, label);
    }
}
