package io.gramline.core.codec;

import static io.gramline.core.codec.NumbersCodec.require;
import static io.gramline.core.codec.NumbersCodec.toArray;
import static io.gramline.core.codec.NumbersCodec.toList;

import io.gramline.core.feature.Layout;
import io.gramline.core.history.Corrector;
import io.gramline.core.learner.Learner;
import io.gramline.core.learner.LearnerState;
import io.gramline.core.learner.RecentSamples;
import io.gramline.core.learner.Watch;
import io.gramline.core.model.Progress;
import io.gramline.core.pipeline.Pipeline;
import io.gramline.core.regressor.Regressor;
import io.gramline.core.sample.Observation;
import io.gramline.core.tuning.RiseDetector;
import io.gramline.core.tuning.Round;
import io.gramline.core.tuning.Schedule;
import io.gramline.stored.v1.StoredLearner;
import io.gramline.stored.v1.StoredPipeline;
import io.gramline.stored.v1.StoredRound;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** A learner as bytes. One that is read back goes on exactly as the original would have. */
public final class LearnerCodec {
    private static final String KIND = "learner";
    private static final int VERSION = 1;

    private LearnerCodec() {}

    public static byte[] write(Learner learner) {
        LearnerState state = learner.state();
        RecentSamples recent = state.recent();
        Watch watch = state.watch();
        List<double[]> errors = recent.errors(recent.dropped(), state.learnt());
        StoredLearner.Builder stored = StoredLearner.newBuilder()
                .setLayout(PartsCodec.toStored(state.layout()))
                .setRecent(ObservationsCodec.toStored(recent.samples(recent.dropped(), recent.count())))
                .setRecentErrors(
                        NumbersCodec.toStored(errors.size(), errors.isEmpty() ? 0 : errors.get(0).length, errors::get))
                .setProgress(PartsCodec.toStored(new Progress(
                        recent.count(),
                        watch.scoreboard(),
                        watch.drifts(),
                        watch.lastDriftAt(),
                        state.tuningRounds(),
                        state.lastRetunedAt(),
                        state.pastRefactorisations())))
                .addAllErrorRise(toList(watch.errors().toNumbers()))
                .addAllSurpriseRise(toList(watch.surprises().toNumbers()))
                .addAllSchedule(
                        Arrays.stream(state.schedule().toNumbers()).boxed().toList());
        Optional.ofNullable(state.pipeline()).map(LearnerCodec::toStored).ifPresent(stored::setPipeline);
        Round round = state.round();
        if (round != null) {
            stored.getRoundBuilder()
                    .setReason(round.reason().name())
                    .setFrom(round.from())
                    .setStart(round.start())
                    .setEnd(round.end())
                    .setClasses(state.roundClasses());
        }
        return Envelope.seal(KIND, VERSION, stored.build());
    }

    /** Throws {@link StoredFormatException}. A round of tuning that was under way starts again on the worker. */
    public static Learner read(byte[] bytes, Executor worker) {
        return Envelope.open(
                KIND, VERSION, bytes, StoredLearner.parser(), stored -> new Learner(toState(stored), worker));
    }

    private static LearnerState toState(StoredLearner stored) {
        Layout layout = PartsCodec.toLayout(stored.getLayout());
        Progress progress = PartsCodec.toProgress(stored.getProgress());
        List<Observation> samples = ObservationsCodec.toObservations(stored.getRecent());
        List<double[]> errors = NumbersCodec.toRows(stored.getRecentErrors());
        int open = samples.size() - errors.size();
        Pipeline pipeline = stored.hasPipeline() ? toPipeline(stored.getPipeline(), layout) : null;
        require(
                pipeline == null
                        ? progress.samplesLearned() == 0 && !stored.hasRound()
                        : open >= 0 && open <= pipeline.blockSize());
        Watch watch = new Watch(
                progress.scoreboard(),
                RiseDetector.fromNumbers(toArray(stored.getErrorRiseList())),
                RiseDetector.fromNumbers(toArray(stored.getSurpriseRiseList())),
                progress.drifts(),
                progress.lastDriftAt());
        StoredRound round = stored.getRound();
        return new LearnerState(
                layout,
                new RecentSamples(samples, errors, progress.samplesLearned()),
                pipeline,
                progress.samplesLearned() - open,
                watch,
                Schedule.fromNumbers(stored.getScheduleList().stream()
                        .mapToLong(Long::longValue)
                        .toArray()),
                stored.hasRound()
                        ? new Round(
                                Round.Reason.valueOf(round.getReason()),
                                round.getFrom(),
                                round.getStart(),
                                round.getEnd())
                        : null,
                round.getClasses(),
                progress.tuningRounds(),
                progress.lastRetunedAt(),
                progress.refactorisations());
    }

    private static StoredPipeline toStored(Pipeline pipeline) {
        StoredPipeline.Builder stored = StoredPipeline.newBuilder()
                .setRegressor(RegressorCodec.toStored(pipeline.regressor()))
                .setReadout(PartsCodec.toStored(pipeline.readout()))
                .setKnown(pipeline.known());
        Corrector corrector = pipeline.corrector();
        if (corrector != null) {
            stored.setHistory(PartsCodec.toStored(corrector.history(), corrector.gate()))
                    .setCorrector(RegressorCodec.toStored(corrector.regressor()));
        }
        return stored.build();
    }

    private static Pipeline toPipeline(StoredPipeline stored, Layout layout) {
        Regressor regressor = RegressorCodec.toRegressor(stored.getRegressor());
        Corrector corrector = stored.hasCorrector()
                ? new Corrector(
                        PartsCodec.toHistory(
                                stored.getHistory(),
                                regressor.recipe().encoder().width(),
                                stored.getRegressor().getLevelCount()),
                        PartsCodec.toGate(stored.getHistory()),
                        RegressorCodec.toRegressor(stored.getCorrector()))
                : null;
        return new Pipeline(regressor, corrector, PartsCodec.toReadout(stored.getReadout(), layout), stored.getKnown());
    }
}
