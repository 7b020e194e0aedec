package io.gramline.streams.learning;

import io.gramline.core.codec.SampleCodec;
import io.gramline.core.codec.StoredFormatException;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Label;
import io.gramline.streams.RefusedException;
import io.gramline.streams.routing.SampleKind;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.state.IdStore;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.ModelOptions;
import io.gramline.streams.topic.ServedErrors;
import io.gramline.streams.v1.IdState;
import io.gramline.streams.v1.ModelState;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Source;
import io.gramline.v1.Sample;
import io.gramline.v1.SampleCounts;
import io.gramline.v1.ScoredSample;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of each sample: it is learnt, scored, joined by its id, skipped as a repeat or rejected. */
final class Intake {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    private final PartitionStore store;
    private final Admissions admissions;
    private final Trainer trainer;
    private final Publisher publisher;
    private final Outbox outbox;
    private final Scorer scorer;
    private final Rejections rejections;
    private final boolean autoCreate;
    private final LongSupplier clock;

    Intake(
            PartitionStore store,
            Admissions admissions,
            Trainer trainer,
            Publisher publisher,
            Outbox outbox,
            LearnerSetup setup,
            LongSupplier clock) {
        this.store = store;
        this.admissions = admissions;
        this.trainer = trainer;
        this.publisher = publisher;
        this.outbox = outbox;
        this.clock = clock;
        scorer = new Scorer(trainer, setup.catalog(), outbox);
        rejections = new Rejections(store, outbox);
        autoCreate = setup.autoCreate();
    }

    /** The entry is the same record, still in the format of the log. */
    void accept(Routed routed, byte[] entry) {
        try {
            if (!routed.getProblem().isEmpty()) {
                throw new InvalidInputException(routed.getProblem());
            }
            Sample sample = SampleRecords.parse(routed.getSample());
            SampleKind kind = SampleKind.of(sample);
            KeyState key = keyFor(routed, sample, kind);
            if (sample.getId().isEmpty() || routed.getSource() == Source.SOURCE_POOL) {
                learn(key, routed, entry, sample);
                return;
            }
            store.savePositions();
            IdState known =
                    Objects.requireNonNullElse(store.ids().get(key, sample.getId()), IdState.getDefaultInstance());
            switch (kind) {
                case LABELLED -> acceptLabelled(key, routed, entry, sample, known);
                case ROW -> acceptRow(key, routed, sample, known);
                case LABEL -> acceptLabel(key, routed, sample, known);
            }
        } catch (InvalidInputException | RefusedException | StoredFormatException e) {
            reject(routed, SampleRecords.reason(e));
        } catch (KafkaException e) {
            throw e;
        } catch (RuntimeException e) {
            // A new thread would read this record again, and fail again.
            LOG.error("A record is dead-lettered after an unforeseen failure", e);
            reject(routed, "the learner failed on this record: " + SampleRecords.reason(e));
        }
    }

    private void reject(Routed routed, String reason) {
        KeyState key = store.key(routed.getModel(), routed.getKey());
        rejections.reject(key, routed, reason);
        if (key != null) {
            trainer.tallied(key);
        }
    }

    /** Creates the key, and the model, only for a sample that is sound in itself. */
    private KeyState keyFor(Routed routed, Sample sample, SampleKind kind) {
        KeyState key = store.key(routed.getModel(), routed.getKey());
        if (key != null) {
            key.checkReadable();
            return key;
        }
        store.checkReadable(routed.getModel());
        kind.check(sample);
        admissions.checkNewKey();
        ModelState model = store.model(routed.getModel());
        if (model.getDeleted()) {
            if (!autoCreate || routed.getSource() == Source.SOURCE_POOL) {
                throw SampleKind.noAutoCreate(routed.getModel());
            }
            admissions.admitModel(routed.getModel());
            publisher.define(
                    routed.getModel(), model.toBuilder().setDeleted(false).build());
        }
        key = store.createKey(routed.getModel(), routed.getKey());
        admissions.created(key);
        return key;
    }

    private void acceptLabelled(KeyState key, Routed routed, byte[] entry, Sample sample, IdState known) {
        if (known.getLearned()) {
            repeat(key);
            return;
        }
        if (known.hasRow()) {
            addServedError(key, known, SampleCodec.toLabel(sample.getLabel()));
        }
        remember(key, sample.getId(), known.toBuilder().clearLabel().setLearned(true));
        learn(key, routed, entry, sample);
    }

    private void acceptRow(KeyState key, Routed routed, Sample row, IdState known) {
        if (known.hasRow()) {
            repeat(key);
            return;
        }
        ScoredSample scored = scorer.score(key, routed, row);
        count(key, counts -> counts.setScored(counts.getScored() + 1));
        IdState.Builder state = known.toBuilder()
                .setRow(routed.getSample())
                .setServed(scored.toBuilder()
                        .clearModel()
                        .clearKey()
                        .clearId()
                        .build()
                        .toByteString());
        if (known.hasLabel()) {
            join(key, routed, state, known.getLabel());
        } else {
            remember(key, row.getId(), state);
        }
    }

    private void acceptLabel(KeyState key, Routed routed, Sample label, IdState known) {
        SampleKind.LABEL.check(label);
        if (known.getLearned() || known.hasLabel()) {
            repeat(key);
        } else if (known.hasRow()) {
            join(key, routed, known.toBuilder(), routed);
        } else {
            remember(key, label.getId(), known.toBuilder().setLabel(routed));
        }
    }

    /** {@code last} is the record that completed the pair. */
    private void join(KeyState key, Routed last, IdState.Builder state, Routed label) {
        Sample sample = SampleRecords.parse(state.getRow()).toBuilder()
                .setLabel(SampleRecords.parse(label.getSample()).getLabel())
                .build();
        addServedError(key, state.build(), SampleCodec.toLabel(sample.getLabel()));
        count(key, counts -> counts.setJoined(counts.getJoined() + 1));
        remember(key, sample.getId(), state.clearLabel().setLearned(true));
        Routed joined = last.toBuilder()
                .setSample(sample.toByteString())
                .clearOriginal()
                .clearServed()
                .setLabel(label)
                .build();
        learn(key, joined, Format.ROUTED.write(joined), sample);
    }

    private void learn(KeyState key, Routed routed, byte[] entry, Sample sample) {
        try {
            admissions.admit(key, sample);
        } catch (RefusedException e) {
            rejections.rejectTaken(key, routed, SampleRecords.reason(e));
            trainer.tallied(key);
            return;
        }
        if (trainer.take(key, routed, entry, sample)
                && !key.key().isEmpty()
                && store.model(key.model()).getSettings().getFallback()) {
            outbox.pool(routed);
        }
    }

    private void remember(KeyState key, String id, IdState.Builder state) {
        long wait = ModelOptions.joinSeconds(store.model(key.model()).getSettings()) * 1000L;
        store.ids()
                .putAndSchedule(
                        key, id, state.setExpiresMs(clock.getAsLong() + wait).build());
    }

    private void addServedError(KeyState key, IdState state, Label label) {
        ScoredSample scored = Scorer.parse(state.getServed());
        if (scored.hasPrediction()) {
            key.count(tally -> ServedErrors.add(tally, scored.getPrediction(), label));
        }
    }

    /** Gives up on at most so many of the rows and labels that have waited past a time. */
    void expire(long beforeMs, int most) {
        for (IdStore.Expired expired : store.ids().expire(beforeMs, most)) {
            KeyState key = store.key(expired.keyId());
            if (key == null || expired.state().getLearned()) {
                continue;
            }
            if (expired.state().hasLabel()) {
                rejections.reject(key, expired.state().getLabel(), "no row with this label's id came in time");
                count(key, counts -> counts.setUnmatchedLabels(counts.getUnmatchedLabels() + 1));
            } else if (expired.state().hasRow()) {
                count(key, counts -> counts.setExpiredRows(counts.getExpiredRows() + 1));
            }
        }
    }

    private void repeat(KeyState key) {
        count(key, counts -> counts.setRepeats(counts.getRepeats() + 1));
    }

    private void count(KeyState key, Consumer<SampleCounts.Builder> change) {
        key.count(tally -> change.accept(tally.getCountsBuilder()));
        trainer.tallied(key);
    }
}
