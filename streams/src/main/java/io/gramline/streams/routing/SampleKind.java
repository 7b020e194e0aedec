package io.gramline.streams.routing;

import io.gramline.core.codec.SampleCodec;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.v1.Sample;

/** What a sample asks for, going by the parts that it has. */
public enum SampleKind {
    /** Features and a label: learn it. */
    LABELLED,
    /** Features and an id: score it, and remember it for its label. */
    ROW,
    /** An id and a label: join it with its row. */
    LABEL;

    public static SampleKind of(Sample sample) {
        Names.checkId(sample.getId());
        boolean features = sample.getFeaturesCount() > 0 || sample.getVectorCount() > 0;
        boolean label = sample.hasLabel() && !sample.getLabel().hasNullValue();
        if (features && label) {
            return LABELLED;
        }
        if (!features && !label) {
            throw new InvalidInputException("the sample has neither features nor a label");
        }
        if (sample.getId().isEmpty()) {
            throw new InvalidInputException(
                    features
                            ? "the sample has no label to learn, and no id to be scored under"
                            : "the sample has a label but no features, and no id to find them by");
        }
        return features ? ROW : LABEL;
    }

    /** Refuses what no model could take. */
    public void check(Sample sample) {
        if (this != LABEL) {
            SampleCodec.toRow(sample);
        }
        if (this != ROW) {
            SampleCodec.toLabel(sample.getLabel());
        }
    }

    public static InvalidInputException noAutoCreate(String model) {
        return new InvalidInputException("there is no model '" + model + "', and samples do not create models here");
    }
}
