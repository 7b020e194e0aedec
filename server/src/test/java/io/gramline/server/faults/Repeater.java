package io.gramline.server.faults;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Takes a step again and again on a thread of its own, with a pause between. */
final class Repeater implements AutoCloseable {
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Future<?> steps;
    private volatile boolean finished;

    Repeater(Duration pause, Runnable step) {
        steps = thread.submit(() -> {
            while (!finished) {
                step.run();
                Thread.sleep(pause.toMillis());
            }
            return null;
        });
    }

    /** Lets the present step end, and throws the failure of any. */
    void finish() throws Exception {
        finished = true;
        steps.get(Node.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
