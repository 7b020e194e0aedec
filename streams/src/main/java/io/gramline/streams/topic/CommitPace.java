package io.gramline.streams.topic;

import java.time.Duration;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the commits of one stream thread, whose tasks share a transaction. A sample crosses two commits on its way
 * to a prediction, so they should be frequent; but each blocks the thread. So the time between commits is a share of
 * how long the work has already waited: short while the thread keeps up, and long while it is behind.
 */
public final class CommitPace {
    private static final ThreadLocal<CommitPace> OF_THREAD = ThreadLocal.withInitial(CommitPace::new);
    private static final Duration CHECK = Duration.ofMillis(10);
    private static final long SHORTEST_MS = 25;
    private static final long LONGEST_MS = 1000;
    private static final int SHARE = 4;

    private boolean written;
    private long waitedMs;
    private long committedMs;
    /** The task that asked for a commit. Its next check comes after that commit. */
    private @Nullable Object requester;

    private CommitPace() {}

    /** Call it from a processor's init. The checks end when the task closes. */
    public static CommitPace join(ProcessingContext task) {
        CommitPace pace = OF_THREAD.get();
        Object identity = new Object();
        task.schedule(CHECK, PunctuationType.WALL_CLOCK_TIME, now -> pace.check(task, identity, now));
        return pace;
    }

    /** There is output that readers wait for. */
    public void wrote() {
        written = true;
    }

    /** Work that has waited so long is being done. */
    public void worked(long waitMs) {
        written = true;
        waitedMs = Math.max(waitedMs, waitMs);
    }

    private void check(ProcessingContext task, Object identity, long now) {
        if (requester != null) {
            // The requester's task may have moved to another thread.
            if (requester.equals(identity) || now > committedMs + LONGEST_MS) {
                requester = null;
                committedMs = now;
            }
        } else if (written && now >= committedMs + Math.max(SHORTEST_MS, Math.min(LONGEST_MS, waitedMs / SHARE))) {
            task.commit();
            requester = identity;
            committedMs = now;
            written = false;
            waitedMs = 0;
        }
    }
}
