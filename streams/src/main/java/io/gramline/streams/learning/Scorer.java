package io.gramline.streams.learning;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.gramline.core.codec.PredictionCodec;
import io.gramline.core.codec.SampleCodec;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Row;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.snapshot.Served;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.v1.Routed;
import io.gramline.v1.Sample;
import io.gramline.v1.ScoredSample;

/** Answers rows onto the predictions topics, from the version that a predictor would use. */
final class Scorer {
    private final Trainer trainer;
    private final Catalog catalog;
    private final Outbox outbox;

    Scorer(Trainer trainer, Catalog catalog, Outbox outbox) {
        this.trainer = trainer;
        this.catalog = catalog;
        this.outbox = outbox;
    }

    /** A row that Predict remembers has its answer already, and is not scored again. */
    ScoredSample score(KeyState key, Routed routed, Sample sample) {
        Row row = SampleCodec.toRow(sample);
        if (routed.hasServed()) {
            return parse(routed.getServed());
        }
        ScoredSample.Builder scored = ScoredSample.newBuilder()
                .setModel(key.model())
                .setKey(key.key())
                .setId(sample.getId());
        Served served = trainer.served(key);
        if (served == null) {
            Catalog.Answer answer = catalog.find(key.model(), key.key());
            if (answer != null) {
                served = answer.served();
                scored.setFallback(answer.fallback());
            }
        }
        if (served != null) {
            scored.setVersion(served.version())
                    .setPrediction(PredictionCodec.toMessage(served.model().predict(row)));
        }
        ScoredSample answer = scored.build();
        outbox.scored(answer);
        return answer;
    }

    static ScoredSample parse(ByteString bytes) {
        try {
            return ScoredSample.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new InvalidInputException("the record's header is not a gramline.v1.ScoredSample");
        }
    }
}
