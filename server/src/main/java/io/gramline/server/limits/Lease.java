package io.gramline.server.limits;

import io.grpc.Status;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** The memory of one request. It returns once the transport, and all work queued for the request, are done with it. */
public final class Lease {
    private final CallMemory memory;
    private long bytes;
    private int holders = 1;

    Lease(CallMemory memory) {
        this.memory = memory;
    }

    /** Call it before allocating. Throws {@code RESOURCE_EXHAUSTED} if there is no room. */
    public synchronized void take(long more) {
        if (holders == 0) {
            throw Status.CANCELLED.asRuntimeException();
        }
        memory.take(more, bytes + more);
        bytes += more;
    }

    public synchronized long bytes() {
        return bytes;
    }

    /** What all leases may hold together. */
    public long capacity() {
        return memory.capacity();
    }

    /** An executor whose tasks keep this lease, since a queue holds a request even after its caller has gone. */
    public Executor on(Executor executor) {
        return task -> {
            hold();
            try {
                executor.execute(() -> {
                    try {
                        task.run();
                    } finally {
                        release();
                    }
                });
            } catch (RejectedExecutionException e) {
                release();
                throw e;
            }
        };
    }

    private synchronized void hold() {
        holders++;
    }

    /** The transport calls it once. */
    public synchronized void release() {
        if (--holders == 0) {
            memory.giveBack(bytes);
            bytes = 0;
        }
    }
}
