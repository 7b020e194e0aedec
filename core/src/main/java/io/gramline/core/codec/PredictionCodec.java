package io.gramline.core.codec;

import io.gramline.core.model.Comparison;
import io.gramline.core.model.Explanation;
import io.gramline.core.model.Interval;
import io.gramline.core.model.Prediction;
import io.gramline.v1.MatrixRow;
import java.util.Arrays;
import java.util.List;

/** A model's answers as the API's messages. */
public final class PredictionCodec {
    private PredictionCodec() {}

    public static io.gramline.v1.Prediction toMessage(Prediction prediction) {
        io.gramline.v1.Prediction.Builder message =
                io.gramline.v1.Prediction.newBuilder().setValue(prediction.value());
        String label = prediction.label();
        if (label != null) {
            message.setLabel(label).putAllProbabilities(prediction.probabilities());
        } else if (prediction.values().length > 1) {
            Arrays.stream(prediction.values()).forEach(message::addValues);
        }
        for (Interval interval : prediction.intervals()) {
            message.addIntervals(io.gramline.v1.Interval.newBuilder()
                    .setStdDev(interval.standardDeviation())
                    .setLower(interval.lower())
                    .setUpper(interval.upper()));
        }
        prediction.unknownFeatures().forEach(message::addUnknownFeatures);
        return message.build();
    }

    public static io.gramline.v1.Explanation toMessage(Explanation explanation) {
        io.gramline.v1.Explanation.Builder message = io.gramline.v1.Explanation.newBuilder()
                .setPrediction(toMessage(explanation.prediction()))
                .setOffset(explanation.offset())
                .setRemainder(explanation.remainder());
        for (Explanation.Contribution point : explanation.contributions()) {
            io.gramline.v1.Contribution.Builder contribution = message.addContributionsBuilder()
                    .setLabel(SampleCodec.toValue(
                            point.label(), explanation.prediction().label() != null))
                    .setAlpha(point.alpha())
                    .setKernel(point.kernel())
                    .setContribution(point.value());
            point.features().forEach((name, value) -> contribution.putFeatures(name, SampleCodec.toValue(value)));
        }
        return message.build();
    }

    public static io.gramline.v1.Comparison toMessage(Comparison comparison) {
        return io.gramline.v1.Comparison.newBuilder()
                .addAllGram(rows(comparison.gram()))
                .addAllDistances(rows(comparison.distances()))
                .addAllAngles(rows(comparison.angles()))
                .setSmallestEigenvalue(comparison.smallestEigenvalue())
                .setPositiveSemiDefinite(comparison.positiveSemiDefinite())
                .build();
    }

    private static List<MatrixRow> rows(double[][] matrix) {
        return Arrays.stream(matrix)
                .map(row -> MatrixRow.newBuilder()
                        .addAllValues(NumbersCodec.toList(row))
                        .build())
                .toList();
    }
}
