package io.gramline.core.pipeline;

import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** Lets long work on a tuning worker stop between blocks. */
public final class Cancellation {
    private static final ThreadLocal<Boolean> CANCELLABLE = ThreadLocal.withInitial(() -> false);

    private Cancellation() {}

    /** Runs work that an interrupt may abandon. Elsewhere an interrupt never leaves a block half learnt. */
    public static <T> T allowedIn(Supplier<T> work) {
        CANCELLABLE.set(true);
        try {
            return work.get();
        } finally {
            CANCELLABLE.remove();
        }
    }

    public static void check() {
        if (Thread.currentThread().isInterrupted() && CANCELLABLE.get()) {
            throw new CancellationException();
        }
    }
}
