package io.gramline.server.table;

import static java.util.stream.Collectors.toMap;

import io.gramline.v1.FeatureInfo;
import io.gramline.v1.ModelInfo;
import java.util.List;
import java.util.Map;

/** The words that a model has learnt, as it spells them. */
record Vocabulary(List<String> classes, Map<String, List<String>> categoriesByFeature) {
    static Vocabulary of(ModelInfo model) {
        return new Vocabulary(
                model.getClassesList(),
                model.getFeaturesList().stream().collect(toMap(FeatureInfo::getName, FeatureInfo::getCategoriesList)));
    }

    List<String> categories(String feature) {
        return categoriesByFeature.getOrDefault(feature, List.of());
    }
}
