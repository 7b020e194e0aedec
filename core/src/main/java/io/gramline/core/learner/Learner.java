package io.gramline.core.learner;

import io.gramline.core.feature.Encoder;
import io.gramline.core.feature.Layout;
import io.gramline.core.model.Model;
import io.gramline.core.model.Prediction;
import io.gramline.core.model.Predictor;
import io.gramline.core.model.Progress;
import io.gramline.core.model.Scoreboard;
import io.gramline.core.model.Uncertainty;
import io.gramline.core.pipeline.Pipeline;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.sample.Observation;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Settings;
import io.gramline.core.tuning.Challenger;
import io.gramline.core.tuning.RiseDetector;
import io.gramline.core.tuning.Round;
import io.gramline.core.tuning.Schedule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Learns one stream of samples, and hands out immutable models. Use it from one thread at a time.
 *
 * <p>Its state depends only on its settings and the samples that it has accepted. Blocks close, and rounds of tuning
 * start and end, at fixed sample numbers, however fast samples come and whenever models are asked for. So a replay
 * rebuilds the same learner, and an evaluation shows what a server would have predicted.
 */
public final class Learner implements AutoCloseable {
    private static final int SAMPLES_PER_SUPPORT_POINT = 16, LEAST_WINDOW = 512, MOST_WINDOW = 16_384;

    /** Bounds the memory of the recent samples when rows are wide. */
    private static final int MOST_CELLS = 1 << 20;

    private final Executor worker;
    private final RecentSamples recent;
    private final Watch watch;
    private final Schedule schedule;
    private Layout layout;
    private @Nullable Pipeline pipeline;
    private @Nullable RoundWork work;
    private long learnt, tuningRounds, lastRetunedAt, pastRefactorisations;
    private Consumer<Prediction> listener = prediction -> {};

    /** Tunes on the calling thread. */
    public Learner(Settings settings) {
        this(settings, Runnable::run);
    }

    /** Tunes on the worker, while learning goes on. */
    public Learner(Settings settings, Executor worker) {
        this(
                new LearnerState(
                        Layout.of(settings),
                        new RecentSamples(new ArrayList<>(), new ArrayList<>(), 0),
                        null,
                        0,
                        new Watch(new Scoreboard(), new RiseDetector(), new RiseDetector(), 0, 0),
                        new Schedule(),
                        null,
                        0,
                        0,
                        0,
                        0),
                worker);
    }

    /** Takes over the state's parts, and starts its round again. */
    public Learner(LearnerState state, Executor worker) {
        this.worker = worker;
        layout = state.layout();
        recent = state.recent();
        pipeline = state.pipeline();
        learnt = state.learnt();
        watch = state.watch();
        schedule = state.schedule();
        tuningRounds = state.tuningRounds();
        lastRetunedAt = state.lastRetunedAt();
        pastRefactorisations = state.pastRefactorisations();
        Round round = state.round();
        if (round != null) {
            start(round, state.roundClasses());
        }
    }

    /** Valid until this learner next learns. */
    public LearnerState state() {
        return new LearnerState(
                layout,
                recent,
                pipeline,
                learnt,
                watch,
                schedule,
                work == null ? null : work.round,
                work == null ? 0 : work.classes,
                tuningRounds,
                lastRetunedAt,
                pastRefactorisations);
    }

    public Settings settings() {
        return layout.settings();
    }

    public long samplesLearned() {
        return recent.count();
    }

    public long tuningRounds() {
        return tuningRounds;
    }

    /** False if the next call would wait for a round of tuning. */
    public boolean isReady() {
        return work == null || work.round.end() > recent.count() + 1 || work.isDone();
    }

    /** Throws {@link InvalidInputException}, having changed nothing, for a sample that does not fit the model. */
    public void learn(Sample sample) {
        learn(sample, (extended, observation) -> {});
    }

    /** The veto sees the sample as it would be kept, and the layout that it needs. If it throws, nothing has changed. */
    public void learn(Sample sample, BiConsumer<Layout, Observation> veto) {
        Layout extended = layout.extendedBy(sample);
        Observation observation = extended.observe(sample);
        veto.accept(extended, observation);
        endRoundIfDue();
        layout = extended;
        if (pipeline == null) {
            pipeline = Challenger.first(observation, layout);
        }
        recent.add(observation);
        if (recent.count() - learnt == pipeline.blockSize()) {
            closeBlock();
        }
        if (work == null) {
            Round due = schedule.due(recent.count(), window(), settings(), this::hasUnencodableValues);
            if (due != null) {
                start(due.after(recent.dropped()), layout.classes().size());
            }
        }
        endRoundIfDue();
    }

    /** The model that has learnt every sample so far; there must be one. */
    public Model model() {
        return preview(prediction -> {});
    }

    /** What a regression's intervals need. Empty for a classifier, and for the sigmoid kernel, which has no variance. */
    public Optional<Uncertainty> uncertainty() {
        endRoundIfDue();
        return layout.classifies()
                        || !running().regressor().recipe().kernel().type().isPositiveSemiDefinite()
                ? Optional.empty()
                : Optional.of(running().uncertainty(openBlock()));
    }

    /**
     * Changes the settings, and returns this learner. Unless only names changed, the model is built anew from the
     * recent samples, and the learner is not ready until then.
     */
    public Learner withSettings(Settings changed) {
        Layout next = layout.withSettings(changed);
        boolean rebuilds = pipeline != null && !changed.learnAlike(settings());
        recent.samples(recent.dropped(), recent.count()).forEach(next::checkMagnitudes);
        layout = pipeline == null ? Layout.of(changed) : next;
        if (rebuilds) {
            close();
            long count = recent.count();
            start(
                    new Round(Round.Reason.NEW_SETTINGS, count - window(), count, count).after(recent.dropped()),
                    layout.classes().size());
        }
        return this;
    }

    public long heapBytes() {
        return 8192
                + 200L * layout.schema().names().size()
                + recent.heapBytes()
                + (pipeline == null ? 0 : pipeline.heapBytes());
    }

    /** Cancels a round of tuning that is under way. The learner must not be used afterwards. */
    @Override
    public void close() {
        if (work != null) {
            work.cancel();
        }
    }

    /** The listener is told each sample's test-then-train prediction once its block has closed. */
    void listen(Consumer<Prediction> newListener) {
        listener = newListener;
    }

    /** Also tells the predictions for the block that is still open. */
    Model preview(Consumer<Prediction> openListener) {
        endRoundIfDue();
        Scoreboard scoreboard = watch.scoreboard().copy();
        Predictor predictor = running().preview(openBlock(), layout.classes(), (sample, prediction) -> {
            scoreboard.add(prediction, sample.label(), layout.classifies());
            openListener.accept(prediction);
        });
        long refactorisations =
                pastRefactorisations + running().regressor().solver().refactorisations();
        return new Model(
                layout,
                predictor,
                new Progress(
                        recent.count(),
                        scoreboard,
                        watch.drifts(),
                        watch.lastDriftAt(),
                        tuningRounds,
                        lastRetunedAt,
                        refactorisations));
    }

    private Pipeline running() {
        if (pipeline == null) {
            throw new IllegalStateException("there is no model before the first sample");
        }
        return pipeline;
    }

    private List<Observation> openBlock() {
        return recent.samples(learnt, recent.count());
    }

    private void closeBlock() {
        Pipeline running = running();
        running.learn(openBlock(), layout.classes(), (sample, prediction) -> {
            learnt++;
            recent.setErrors(learnt, watch.observe(learnt, sample, prediction, layout, running, schedule));
            listener.accept(prediction);
        });
        recent.dropUpTo(work == null ? learnt - window() : Math.min(learnt - window(), work.round.from()));
    }

    /** How many recent samples a round uses. */
    private int window() {
        int wanted = Math.max(
                LEAST_WINDOW,
                Math.min(MOST_WINDOW, SAMPLES_PER_SUPPORT_POINT * (settings().budget() - 32)));
        return Math.max(
                settings().budget(),
                Math.min(
                        wanted, MOST_CELLS / Math.max(1, layout.schema().names().size())));
    }

    private boolean hasUnencodableValues() {
        Encoder encoder = running().regressor().recipe().encoder();
        return recent.samples(recent.dropped(), recent.count()).stream()
                .anyMatch(sample -> encoder.surprises(sample.row()) > 0);
    }

    private void start(Round round, int classes) {
        Layout then = new Layout(
                settings(),
                layout.schema(),
                layout.task(),
                layout.outputs(),
                layout.classes().subList(0, classes));
        Recipe earlier = round.reason() == Round.Reason.NEW_SETTINGS
                ? null
                : running().regressor().recipe();
        work = new RoundWork(round, recent.samples(round.from(), round.start()), then, earlier, worker);
    }

    private void endRoundIfDue() {
        if (work == null || work.round.end() > recent.count()) {
            return;
        }
        Round round = work.round;
        Challenger challenger = work.await();
        closeBlock();
        work = null;
        tuningRounds++;
        if (challenger == null) {
            return;
        }
        challenger.learn(recent.samples(round.start(), round.end()), layout);
        long judgedFrom = schedule.judgedFrom(round);
        double lossRatio = challenger.lossRatio(
                round, recent.samples(judgedFrom, round.end()), recent.errors(judgedFrom, round.end()), layout);

        if (schedule.judge(round, lossRatio)) {
            pastRefactorisations += running().regressor().solver().refactorisations();
            pipeline = challenger.pipeline();
            lastRetunedAt = round.end();
            Collections.copy(recent.errors(round.from(), round.end()), challenger.errors());
            watch.follow(
                    pipeline,
                    round,
                    recent.samples(judgedFrom, round.end()),
                    recent.errors(judgedFrom, round.end()),
                    layout);
        }
    }
}
