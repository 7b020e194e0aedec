package io.gramline.server.cli.serve;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;

/** Closes what a server command opened, last first, when the command ends or a signal ends the process. */
public final class AtExit implements AutoCloseable {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    public AtExit() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "gramline-shutdown"));
    }

    private void onSignal() {
        // Kafka adds shutdown hooks as it starts, which fails from now on. That is no news to one who pressed Ctrl-C.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {});
        close();
    }

    /** A signal that comes meanwhile waits, so nothing is left half started. */
    public synchronized <T extends AutoCloseable> T open(Callable<T> opener) throws Exception {
        T resource = opener.call();
        opened.push(resource);
        return resource;
    }

    @Override
    public synchronized void close() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                System.err.println("gramline: could not stop cleanly: " + e);
            }
        }
    }
}
