package io.gramline.core.feature;

import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Scaling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The columns that one feature becomes, in this order: its number, a flag for a missing number, one per category.
 *
 * @param center NaN if no number has been seen
 * @param scale 0 if the number gets no column
 */
public record FeatureCoding(double center, double scale, boolean flagsMissing, List<String> categories) {
    private static final int MAX_CATEGORIES = 64;

    /** Among more rows than this, a text seen once is more likely an id or a slip than a category. */
    private static final int FEW_ROWS = 32;

    static FeatureCoding fit(List<Observation> samples, int feature, Scaling scaling, int spareColumns) {
        Spread spread = Spread.of(samples.size(), i -> samples.get(i).row().number(feature));
        Map<String, Integer> counts = new HashMap<>();
        int missing = 0;
        for (Observation sample : samples) {
            String text = sample.row().text(feature);
            if (text != null) {
                counts.merge(text, 1, Integer::sum);
            } else if (Double.isNaN(sample.row().number(feature))) {
                missing++;
            }
        }
        int fewest = samples.size() <= FEW_ROWS && Double.isNaN(spread.center()) ? 1 : 2;
        List<String> categories = counts.entrySet().stream()
                .filter(entry -> entry.getValue() >= fewest)
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(Math.min(MAX_CATEGORIES, spareColumns))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        boolean numeric = !Double.isNaN(spread.center());
        return scaling == Scaling.NONE && numeric
                ? new FeatureCoding(0, 1, missing >= 2, categories)
                : new FeatureCoding(spread.center(), spread.scale(), numeric && missing >= 2, categories);
    }

    public int columns() {
        return (scale > 0 ? 1 : 0) + (flagsMissing ? 1 : 0) + categories.size();
    }
}
