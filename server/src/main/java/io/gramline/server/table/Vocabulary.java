package io.gramline.server.table;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.gramline.v1.FeatureInfo;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The words that a model has learnt, as it spells them.
 *
 * @param asTyped the columns in which every spelling is a word of its own
 */
record Vocabulary(List<String> classes, Map<String, List<String>> categoriesByFeature, Set<String> asTyped) {
    private static final String AS_TYPED = "file.as-typed.";

    static Vocabulary of(ModelInfo model) {
        return new Vocabulary(
                model.getClassesList(),
                model.getFeaturesList().stream().collect(toMap(FeatureInfo::getName, FeatureInfo::getCategoriesList)),
                model.getSettings().getMetadataMap().keySet().stream()
                        .filter(entry -> entry.startsWith(AS_TYPED))
                        .map(entry -> entry.substring(AS_TYPED.length()))
                        .collect(toSet()));
    }

    Vocabulary alsoAsTyped(Set<String> columns) {
        return new Vocabulary(classes, categoriesByFeature, Sets.union(asTyped, columns));
    }

    void declareIn(ModelSettings.Builder settings) {
        asTyped.forEach(column -> settings.putMetadata(AS_TYPED + column, "true"));
    }

    List<String> categories(String feature) {
        return categoriesByFeature.getOrDefault(feature, List.of());
    }
}
