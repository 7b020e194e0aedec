package io.gramline.core.feature;

import io.gramline.core.linalg.Matrix;
import io.gramline.core.sample.Observation;
import io.gramline.core.settings.Scaling;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Between a user's labels and the solver's. A regression has a scale for each output. A classifier has none, and an
 * output for each class that is 1 for that class and 0 for the others.
 */
public record LabelCoding(List<LabelScale> scales) {
    public static LabelCoding fit(List<Observation> samples, Layout layout) {
        return new LabelCoding(IntStream.range(0, layout.outputs())
                .mapToObj(output -> layout.settings().scaling() == Scaling.NONE
                        ? LabelScale.RAW
                        : LabelScale.fit(spread(samples, output), samples.size()))
                .toList());
    }

    /** This coding with its skewed outputs bent. */
    public LabelCoding bentFor(List<Observation> samples) {
        return new LabelCoding(IntStream.range(0, scales.size())
                .mapToObj(output -> scales.get(output).bentFor(tamed(samples, output)))
                .toList());
    }

    public static Spread spread(List<Observation> samples, int output) {
        return Spread.of(samples.size(), i -> samples.get(i).label()[output]);
    }

    /** One output's labels, with wild ones drawn in. */
    public static double[] tamed(List<Observation> samples, int output) {
        Spread spread = spread(samples, output);
        return samples.stream()
                .mapToDouble(sample -> spread.tame(sample.label()[output]))
                .toArray();
    }

    public boolean classifies() {
        return scales.isEmpty();
    }

    /** How many outputs a solver needs for these samples. */
    public int outputs(List<Observation> samples) {
        return classifies()
                ? samples.stream()
                        .mapToInt(sample -> (int) sample.label()[0] + 1)
                        .max()
                        .orElse(0)
                : scales.size();
    }

    /** Fills a matrix of zeros with a row for each sample. */
    public Matrix encode(List<Observation> samples, Matrix out) {
        for (int i = 0; i < samples.size(); i++) {
            double[] label = samples.get(i).label();
            if (classifies()) {
                out.set(i, (int) label[0], 1);
            }
            for (int output = 0; output < scales.size(); output++) {
                out.set(i, output, scales.get(output).encode(label[output]));
            }
        }
        return out;
    }
}
