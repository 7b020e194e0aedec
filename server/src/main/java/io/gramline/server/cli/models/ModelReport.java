package io.gramline.server.cli.models;

import static io.gramline.server.cli.terminal.Terminal.count;
import static io.gramline.server.cli.terminal.Terminal.number;
import static io.gramline.server.cli.terminal.Terminal.percent;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.v1.Accuracy;
import io.gramline.v1.FeatureInfo;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.SampleCounts;
import io.gramline.v1.Scores;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A model's description, for a person. */
public final class ModelReport {
    private static final int CATEGORIES_LISTED = 8;
    private static final int USUAL_SILENCE_SECONDS = 5;

    private ModelReport() {}

    static void print(PrintWriter out, ModelInfo model) {
        Terminal.table(out, summary(model));
        for (List<List<String>> section : List.of(settings(model), features(model), accuracy(model))) {
            if (section.size() > 1) {
                out.println();
                Terminal.table(out, section);
            }
        }
    }

    private static List<List<String>> summary(ModelInfo model) {
        List<List<String>> rows = new ArrayList<>();
        add(rows, "model", model.getModel());
        add(rows, "key", model.getKey());
        add(rows, "keys", model.getKeys() == 0 ? "" : count(model.getKeys()));
        add(rows, "version", model.getVersion() == 0 ? "" : version(model));
        add(rows, "published", model.getVersion() == 0 ? "" : secondsAgo(model.getSnapshotAgeSeconds()));
        add(
                rows,
                "Kafka last answered",
                model.getKafkaSilenceSeconds() < USUAL_SILENCE_SECONDS
                        ? ""
                        : secondsAgo(model.getKafkaSilenceSeconds()));
        add(rows, "stopped", model.getFailure());
        add(rows, "settings not taken", model.getSettingsProblem());
        add(rows, "samples learned", count(model.getSamplesLearned()));
        add(rows, "support points", count(model.getSupportPoints()));
        add(rows, "targets", String.join(", ", model.getSettings().getTargetsList()));
        add(rows, "classes", String.join(", ", model.getClassesList()));
        if (model.getVersion() > 0) {
            add(rows, "RKHS norm", number(model.getRkhsNorm()));
            add(
                    rows,
                    "drift",
                    model.hasLastDriftAt()
                            ? count(model.getDrifts(), "time") + ", last at sample " + count(model.getLastDriftAt())
                            : "none");
            add(
                    rows,
                    "tuning",
                    count(model.getTuningRounds(), "round")
                            + (model.hasLastRetunedAt()
                                    ? ", last change at sample " + count(model.getLastRetunedAt())
                                    : ""));
        }
        SampleCounts counts = model.getCounts();
        counts.getAllFields()
                .forEach((field, value) -> add(rows, field.getName().replace('_', ' '), count((Long) value)));
        return rows;
    }

    private static String secondsAgo(double seconds) {
        return count(Math.round(seconds)) + " s ago";
    }

    static String version(ModelInfo model) {
        return model.getVersion()
                + (model.getPinned() ? " (pinned; the newest is " + model.getLatestVersion() + ")" : "");
    }

    private static void add(List<List<String>> rows, String name, String value) {
        if (!value.isEmpty()) {
            rows.add(List.of(name, value));
        }
    }

    private static List<List<String>> settings(ModelInfo model) {
        Map<FieldDescriptor, Object> given = model.getSettings().getAllFields();
        Map<FieldDescriptor, Object> inForce = new TreeMap<>(model.getInForce().getAllFields());
        inForce.putAll(given);
        List<List<String>> rows = new ArrayList<>(List.of(List.of("setting", "in force", "")));
        inForce.forEach((field, value) -> {
            if (!field.isRepeated()) {
                rows.add(List.of(
                        settingName(field), settingValue(field, value), given.containsKey(field) ? "given" : ""));
            }
        });
        return rows;
    }

    /** As its option spells it. */
    public static String settingName(FieldDescriptor field) {
        return field.getName().replace('_', '-');
    }

    private static String settingValue(FieldDescriptor field, Object value) {
        if (value instanceof Double real) {
            return real == 0 && field.getNumber() == ModelSettings.HALF_LIFE_FIELD_NUMBER ? "off" : number(real);
        }
        return value instanceof EnumValueDescriptor choice ? SettingsOptions.nameOf(choice) : value.toString();
    }

    private static List<List<String>> features(ModelInfo model) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("feature", "relevance", "")));
        for (FeatureInfo feature : model.getFeaturesList()) {
            List<String> categories = feature.getCategoriesList();
            String listed = String.join(", ", categories.subList(0, Math.min(CATEGORIES_LISTED, categories.size())));
            String more = categories.size() > CATEGORIES_LISTED
                    ? " and " + (categories.size() - CATEGORIES_LISTED) + " more"
                    : "";
            rows.add(List.of(feature.getName(), percent(feature.getRelevance()), listed + more));
        }
        if (model.getFeaturesCount() == 0) {
            model.getSettings().getFeaturesList().forEach(name -> rows.add(List.of(name, "-")));
        }
        model.getHistoryFeaturesList()
                .forEach(feature ->
                        rows.add(List.of(feature.getName(), percent(feature.getRelevance()), "from earlier samples")));
        return rows;
    }

    private static List<List<String>> accuracy(ModelInfo model) {
        Accuracy overall = model.getOverall();
        Accuracy recent = model.getRecent();
        List<Scores> columns = new ArrayList<>(
                List.of(overall.getModel(), overall.getBaseline(), recent.getModel(), recent.getBaseline()));
        List<String> header = new ArrayList<>(List.of("accuracy", "overall", "baseline", "recent", "baseline"));
        if (!model.getServed().getAllFields().isEmpty()) {
            columns.add(model.getServed());
            header.add("as served");
        }
        List<List<String>> rows = new ArrayList<>(List.of(header));
        for (FieldDescriptor metric : overall.getModel().getAllFields().keySet()) {
            List<String> cells = new ArrayList<>(List.of(metricName(metric)));
            columns.forEach(scores -> cells.add(metricValue(scores, metric)));
            rows.add(cells);
        }
        return rows;
    }

    public static String metricName(FieldDescriptor metric) {
        return switch (metric.getNumber()) {
            case Scores.RMSE_FIELD_NUMBER -> "RMSE";
            case Scores.MAE_FIELD_NUMBER -> "MAE";
            case Scores.R2_FIELD_NUMBER -> "R²";
            case Scores.COVERAGE_FIELD_NUMBER -> "inside 90% interval";
            default -> metric.getName().replace('_', ' ');
        };
    }

    public static String metricValue(Scores scores, FieldDescriptor metric) {
        if (!scores.hasField(metric)) {
            return "-";
        }
        double value = (Double) scores.getField(metric);
        boolean isShare = metric.getNumber() == Scores.COVERAGE_FIELD_NUMBER
                || metric.getNumber() == Scores.ERROR_RATE_FIELD_NUMBER;
        return isShare ? percent(value) : number(value);
    }

    /** The one figure that a list has room for. */
    static String error(Scores scores) {
        if (scores.hasErrorRate()) {
            return percent(scores.getErrorRate());
        }
        return scores.hasRmse() ? number(scores.getRmse()) : "-";
    }
}
