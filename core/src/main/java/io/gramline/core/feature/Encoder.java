package io.gramline.core.feature;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.sample.Observation;
import io.gramline.core.sample.Row;
import io.gramline.core.settings.Scaling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns a row into standardised numbers, with a missing number at its feature's centre. Immutable. */
public final class Encoder {
    private static final int MAX_CATEGORY_COLUMNS = 1024;

    /** Two different categories are then as far apart as two draws of a standardised number. */
    private static final double INDICATOR = 1;

    /** In standard deviations: a number beyond it suggests that the scaling is out of date. */
    private static final double SURPRISING = 5;

    private final List<FeatureCoding> codings;
    private final Scaling scaling;
    private final int[] firstColumns;
    private final double[] centers;
    private final double[] inverseScales;
    private final List<Map<String, Integer>> categoryColumns = new ArrayList<>();
    private final boolean onlyNumbers;

    public Encoder(List<FeatureCoding> codings, Scaling scaling) {
        this.codings = List.copyOf(codings);
        this.scaling = scaling;
        firstColumns = new int[codings.size() + 1];
        centers = codings.stream().mapToDouble(FeatureCoding::center).toArray();
        inverseScales = codings.stream()
                .mapToDouble(coding -> coding.scale() > 0 ? 1 / coding.scale() : 0)
                .toArray();
        for (int feature = 0; feature < codings.size(); feature++) {
            FeatureCoding coding = codings.get(feature);
            firstColumns[feature + 1] = firstColumns[feature] + coding.columns();
            Map<String, Integer> columns = coding.categories().isEmpty() ? Map.of() : new HashMap<>();
            int column = firstColumns[feature + 1] - coding.categories().size();
            for (String category : coding.categories()) {
                columns.put(category, column++);
            }
            categoryColumns.add(columns);
        }
        onlyNumbers = codings.stream().allMatch(coding -> coding.scale() > 0 && coding.columns() == 1);
    }

    public static Encoder fit(List<Observation> samples, Scaling scaling) {
        int features =
                samples.stream().mapToInt(sample -> sample.row().size()).max().orElse(0);
        List<FeatureCoding> codings = new ArrayList<>();
        int spare = MAX_CATEGORY_COLUMNS;
        for (int feature = 0; feature < features; feature++) {
            codings.add(FeatureCoding.fit(samples, feature, scaling, spare));
            spare -= codings.get(feature).categories().size();
        }
        return new Encoder(codings, scaling);
    }

    public List<FeatureCoding> codings() {
        return codings;
    }

    public Scaling scaling() {
        return scaling;
    }

    public int width() {
        return firstColumns[codings.size()];
    }

    /** A feature's columns run from here to the next feature's first. */
    public int firstColumn(int feature) {
        return firstColumns[feature];
    }

    public int featureOf(int column) {
        int feature = 0;
        while (firstColumns[feature + 1] <= column) {
            feature++;
        }
        return feature;
    }

    /** For each column, the one that means the same to another encoder, or -1. */
    public int[] columnsIn(Encoder other) {
        int[] same = new int[width()];
        Arrays.fill(same, -1);
        for (int feature = 0; feature < Math.min(codings.size(), other.codings.size()); feature++) {
            FeatureCoding mine = codings.get(feature), theirs = other.codings.get(feature);
            if (mine.scale() > 0 && theirs.scale() > 0) {
                same[firstColumns[feature]] = other.firstColumns[feature];
            }
            if (mine.flagsMissing() && theirs.flagsMissing()) {
                same[flagColumn(feature)] = other.flagColumn(feature);
            }
            Map<String, Integer> theirColumns = other.categoryColumns.get(feature);
            categoryColumns.get(feature).forEach((name, column) -> same[column] = theirColumns.getOrDefault(name, -1));
        }
        return same;
    }

    private int flagColumn(int feature) {
        return firstColumns[feature] + (inverseScales[feature] > 0 ? 1 : 0);
    }

    public Matrix encode(List<Observation> samples, Matrix out) {
        out.reshape(samples.size(), width());
        for (int i = 0; i < samples.size(); i++) {
            encode(samples.get(i).row(), out, i);
        }
        return out;
    }

    /** Fills one row of {@code out}. */
    public void encode(Row row, Matrix out, int at) {
        for (int feature = 0; feature < centers.length; feature++) {
            double number = row.number(feature);
            double standardised = Double.isNaN(number)
                    ? 0
                    : Spread.clamp(
                            (number - centers[feature]) * inverseScales[feature], -Spread.LARGEST, Spread.LARGEST);
            standardised = scaling == Scaling.AUTO ? Spread.rounded(standardised) : standardised;
            if (onlyNumbers) {
                out.set(at, feature, standardised);
                continue;
            }
            for (int column = firstColumns[feature]; column < firstColumns[feature + 1]; column++) {
                out.set(at, column, 0);
            }
            if (inverseScales[feature] > 0) {
                out.set(at, firstColumns[feature], standardised);
            }
            int category = categoryColumn(row, feature);
            if (category >= 0) {
                out.set(at, category, INDICATOR);
            } else if (Double.isNaN(number) && codings.get(feature).flagsMissing()) {
                out.set(at, flagColumn(feature), INDICATOR);
            }
        }
    }

    private int categoryColumn(Row row, int feature) {
        String text = row.text(feature);
        return text == null || feature >= centers.length
                ? -1
                : categoryColumns.get(feature).getOrDefault(text, -1);
    }

    /** Whether a feature that has only ever been a number holds a text that means nothing here. */
    public boolean hasStrayText(Row row, int feature) {
        return row.text(feature) != null
                && feature < centers.length
                && !Double.isNaN(centers[feature])
                && categoryColumn(row, feature) < 0;
    }

    /** How many of the row's values this encoder has no fitting column for. */
    public int surprises(Row row) {
        int surprises = 0;
        for (int feature = 0; feature < row.size(); feature++) {
            double number = row.number(feature);
            boolean surprising;
            if (Double.isNaN(number)) {
                surprising = row.text(feature) != null && categoryColumn(row, feature) < 0;
            } else if (feature >= centers.length || inverseScales[feature] == 0) {
                surprising = feature >= centers.length || number != centers[feature];
            } else {
                surprising = scaling == Scaling.AUTO
                        && Math.abs(number - centers[feature]) * inverseScales[feature] > SURPRISING;
            }
            surprises += surprising ? 1 : 0;
        }
        return surprises;
    }
}
