package io.gramline.server.table;

import io.gramline.v1.FeatureInfo;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Task;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each column means to a model. It is stored in the model's settings, so that every later file is read the same
 * way: features, categories and targets in their own fields, and the rest in the metadata.
 */
public final class Layout {
    private static final String VERSION = "file.version";
    private static final String CURRENT_VERSION = "1";
    private static final String DATE_ORDER = "file.date-order";
    private static final String COLUMN = "file.column.";
    private static final List<Role> IN_METADATA = List.of(Role.KEY, Role.IGNORED, Role.OPEN);

    private final Map<String, Role> roles;
    private final List<String> targets;
    private final Task task;
    private final @Nullable DateOrder dateOrder;
    private final Vocabulary vocabulary;

    Layout(
            Map<String, Role> roles,
            List<String> targets,
            Task task,
            @Nullable DateOrder dateOrder,
            Vocabulary vocabulary) {
        this.roles = roles;
        this.targets = targets;
        this.task = task;
        this.dateOrder = dateOrder;
        this.vocabulary = vocabulary;
    }

    /** The layout of a model that has only been given settings. */
    public static Layout of(ModelSettings settings) {
        return of(ModelInfo.newBuilder().setSettings(settings).build());
    }

    /** What a model's settings and the features that it has seen say about columns. */
    public static Layout of(ModelInfo model) {
        ModelSettings settings = model.getSettings();
        Map<String, String> metadata = settings.getMetadataMap();
        if (!metadata.getOrDefault(VERSION, CURRENT_VERSION).equals(CURRENT_VERSION)) {
            throw new TableException("model " + model.getModel() + " describes its columns in version "
                    + metadata.get(VERSION) + ", which needs a newer Gramline");
        }
        Map<String, Role> roles = featureRoles(model);
        settings.getTargetsList().forEach(name -> roles.put(name, Role.TARGET));
        metadata.forEach((entry, value) -> {
            for (Role role : IN_METADATA) {
                if (entry.startsWith(COLUMN) && value.equals(stored(role))) {
                    roles.put(entry.substring(COLUMN.length()), role);
                }
            }
        });
        DateOrder order = null;
        for (DateOrder candidate : DateOrder.values()) {
            order = stored(candidate).equals(metadata.get(DATE_ORDER)) ? candidate : order;
        }
        Task task = model.hasInForce() ? model.getInForce().getTask() : settings.getTask();
        return new Layout(roles, settings.getTargetsList(), task, order, Vocabulary.of(model));
    }

    private static Map<String, Role> featureRoles(ModelInfo model) {
        Set<String> features = new LinkedHashSet<>(model.getSettings().getFeaturesList());
        model.getFeaturesList().forEach(feature -> features.add(feature.getName()));
        Map<String, Role> roles = new LinkedHashMap<>();
        boolean fromFile = model.getSettings().containsMetadata(VERSION);
        Set<String> derived = new LinkedHashSet<>();
        for (String feature : features) {
            String column = feature.substring(0, Math.max(0, feature.lastIndexOf(':')));
            for (Role role : List.of(Role.DATE_TIME, Role.DATE, Role.TIME)) {
                if (!derived.contains(feature)
                        && !roles.containsKey(column)
                        && features.containsAll(role.features(column))) {
                    roles.put(column, role);
                    derived.addAll(role.features(column));
                }
            }
            if (!derived.contains(feature)) {
                roles.put(feature, fromFile ? Role.NUMBER : Role.OPEN);
            }
        }
        for (FeatureInfo feature : model.getFeaturesList()) {
            if (!derived.contains(feature.getName())) {
                roles.put(feature.getName(), feature.getCategoriesCount() > 0 ? Role.CATEGORY : Role.NUMBER);
            }
        }
        model.getSettings().getCategoricalList().forEach(name -> roles.put(name, Role.CATEGORY));
        return roles;
    }

    private static String stored(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    /** Returns the settings with this layout in them. */
    public ModelSettings declareIn(ModelSettings settings) {
        ModelSettings.Builder declared = settings.toBuilder()
                .clearFeatures()
                .addAllFeatures(features())
                .clearCategorical()
                .addAllCategorical(columns(Role.CATEGORY))
                .clearTargets()
                .addAllTargets(targets)
                .setTask(task)
                .putMetadata(VERSION, CURRENT_VERSION);
        for (Role role : IN_METADATA) {
            columns(role).forEach(name -> declared.putMetadata(COLUMN + name, stored(role)));
        }
        if (dateOrder != null) {
            declared.putMetadata(DATE_ORDER, stored(dateOrder));
        }
        vocabulary.declareIn(declared);
        return declared.build();
    }

    /** The features that the columns give, in order. */
    public List<String> features() {
        List<String> features = new ArrayList<>();
        roles.forEach((name, role) -> features.addAll(role.features(name)));
        return features;
    }

    public List<String> targets() {
        return targets;
    }

    public boolean isClassification() {
        return task == Task.TASK_CLASSIFICATION;
    }

    public @Nullable String keyColumn() {
        return columns(Role.KEY).stream().findFirst().orElse(null);
    }

    /** One line for a person to check. */
    public String describe() {
        List<String> parts = new ArrayList<>();
        describe(parts, isClassification() ? "class" : "target", targets);
        describe(parts, "key", columns(Role.KEY));
        describe(parts, "numbers", columns(Role.NUMBER));
        describe(parts, "categories", columns(Role.CATEGORY));
        describe(parts, "dates and times", columns(Role.DATE, Role.DATE_TIME, Role.TIME));
        describe(parts, "as they come", columns(Role.OPEN));
        describe(parts, "ignored", columns(Role.IGNORED));
        return String.join("; ", parts);
    }

    private static void describe(List<String> parts, String what, List<String> columns) {
        if (!columns.isEmpty()) {
            parts.add(what + ": " + Cells.list(columns));
        }
    }

    private List<String> columns(Role... wanted) {
        return roles.entrySet().stream()
                .filter(column -> List.of(wanted).contains(column.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    Map<String, Role> roles() {
        return roles;
    }

    Vocabulary vocabulary() {
        return vocabulary;
    }

    Task task() {
        return task;
    }

    @Nullable
    DateOrder dateOrder() {
        return dateOrder;
    }
}
