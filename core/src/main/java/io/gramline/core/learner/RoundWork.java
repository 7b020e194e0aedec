package io.gramline.core.learner;

import io.gramline.core.feature.Layout;
import io.gramline.core.pipeline.Cancellation;
import io.gramline.core.regressor.Recipe;
import io.gramline.core.sample.Observation;
import io.gramline.core.tuning.Challenger;
import io.gramline.core.tuning.Round;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The building of one round's challenger, on a worker. */
final class RoundWork {
    private static final System.Logger LOG = System.getLogger(RoundWork.class.getName());

    final Round round;
    final int classes;
    private final FutureTask<Challenger> task;

    RoundWork(Round round, List<Observation> samples, Layout layout, @Nullable Recipe earlier, Executor worker) {
        this.round = round;
        classes = layout.classes().size();
        List<Observation> copy = List.copyOf(samples);
        if (copy.size() <= Round.TRIVIAL) {
            task = new FutureTask<>(() -> Challenger.build(round, copy, layout, earlier));
            task.run();
        } else {
            task = new FutureTask<>(() -> Cancellation.allowedIn(() -> Challenger.build(round, copy, layout, earlier)));
            worker.execute(task);
        }
    }

    boolean isDone() {
        return task.isDone();
    }

    /** Waits for the challenger. Null if building it failed, which must not stop the running model. */
    @Nullable
    Challenger await() {
        // If no worker has got to it yet, this thread has nothing better to do.
        task.run();
        try {
            return task.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof CancellationException cancelled) {
                throw cancelled;
            }
            LOG.log(System.Logger.Level.ERROR, "A round of tuning failed; the running model stays", failure.getCause());
            return null;
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while waiting for a round of tuning");
        }
    }

    void cancel() {
        task.cancel(true);
    }
}
