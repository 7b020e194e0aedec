package io.gramline.server.limits;

import io.grpc.Status;
import java.util.concurrent.atomic.AtomicLong;

/** The memory that calls in flight may hold together. A call that finds no room is refused, and never waits. */
public final class CallMemory {
    /** Calls up to this size have an eighth of the memory to themselves, so that bulk work cannot shut them out. */
    private static final long SMALL_CALL = 128 << 10;

    private final long capacity;
    private final long forLargeCalls;
    private final AtomicLong used = new AtomicLong();

    public CallMemory(long capacity) {
        this.capacity = capacity;
        this.forLargeCalls = capacity - capacity / 8;
    }

    /** A lease of nothing yet. */
    public Lease lease() {
        return new Lease(this);
    }

    long capacity() {
        return capacity;
    }

    public long used() {
        return used.get();
    }

    /** Takes more for a call, which then holds {@code total}. */
    void take(long bytes, long total) {
        if (total > forLargeCalls) {
            throw Status.RESOURCE_EXHAUSTED
                    .withDescription("the call needs at least " + (total >> 20)
                            + " MiB of memory, and this server gives one " + (forLargeCalls >> 20)
                            + " MiB; send fewer rows a call, or give the server a larger heap")
                    .asRuntimeException();
        }
        long most = total <= SMALL_CALL ? capacity : forLargeCalls;
        if (used.getAndUpdate(now -> now + bytes > most ? now : now + bytes) + bytes > most) {
            throw Status.RESOURCE_EXHAUSTED
                    .withDescription("the server is overloaded: other calls hold its memory; try again later")
                    .asRuntimeException();
        }
    }

    void giveBack(long bytes) {
        used.addAndGet(-bytes);
    }
}
