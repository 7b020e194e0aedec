package io.gramline.server.grpc;

import io.gramline.server.access.Grant;
import io.gramline.server.api.Caller;
import io.gramline.server.limits.CallLimits;
import io.gramline.server.limits.CallMemory;
import io.gramline.server.limits.Lease;
import io.gramline.server.limits.Weights;
import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.MethodDescriptor;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The memory and the time that one gRPC call takes.
 *
 * <p>Each request has a lease. It grows as the bytes arrive, which only a tracer sees, and ends when its reply has
 * left, or with the call. Events come from the transport's
 * thread, from workers and from the clock. The lock is never held while the call's own is taken.
 */
public final class CallMeter extends ServerStreamTracer {
    /** What a stream may send before anyone reads it. */
    static final int WINDOW_BYTES = 256 << 10;

    private static final Context.Key<CallMeter> CURRENT = Context.key("meter");
    private static final long NEVER = Long.MAX_VALUE;

    private final CallLimits limits;
    private final Set<CallMeter> open;
    private final Deque<Lease> leases = new ArrayDeque<>(4);
    private @Nullable MeteredCall<?, ?> call;
    private @Nullable CallMemory memory;
    private @Nullable Lease standing;
    private @Nullable Lease arriving;
    private Grant grant = Grant.NOTHING;
    private MethodDescriptor.MethodType type = MethodDescriptor.MethodType.UNARY;
    private int repliesWaiting;
    private boolean expectsMore = true;
    private boolean ended;
    private long lastMessage = System.nanoTime();
    private long arrivingSince = NEVER;
    private long closingSince = NEVER;

    /** The meter is in {@code open} for as long as its call is. */
    CallMeter(CallLimits limits, Set<CallMeter> open) {
        this.limits = limits;
        this.open = open;
    }

    static CallMeter current() {
        return CURRENT.get();
    }

    /** The caller of the request that a service has just been handed. */
    public static Caller caller() {
        return current().newest();
    }

    private synchronized Caller newest() {
        if (leases.isEmpty()) {
            throw Status.CANCELLED.asRuntimeException();
        }
        return new Caller(grant, leases.getLast());
    }

    @Override
    public Context filterContext(Context context) {
        return context.withValue(CURRENT, this);
    }

    synchronized void open(MeteredCall<?, ?> opened) {
        call = opened;
        type = opened.getMethodDescriptor().getType();
        if (!ended) {
            open.add(this);
        }
    }

    synchronized void admit(Grant granted, CallMemory source) {
        if (!ended) {
            grant = granted;
            memory = source;
            arrivingSince = type.clientSendsOneMessage() ? lastMessage : NEVER;
            standing = source.lease();
            standing.take(type.clientSendsOneMessage() ? Weights.CALL : WINDOW_BYTES);
        }
    }

    @Override
    public void inboundWireSize(long bytes) {
        try {
            receive(bytes);
        } catch (StatusRuntimeException e) {
            Objects.requireNonNull(call).refuse(e);
        }
    }

    private synchronized void receive(long bytes) {
        if (memory != null) {
            if (arriving == null) {
                arriving = memory.lease();
                arrivingSince = arrivingSince == NEVER ? System.nanoTime() : arrivingSince;
            }
            arriving.take(bytes);
        }
    }

    /** A request is whole. Returns its lease. */
    synchronized Lease arrived() {
        receive(0);
        Lease lease = arriving;
        if (lease == null) {
            throw Status.CANCELLED.asRuntimeException();
        }
        leases.add(lease);
        arriving = null;
        if (!type.clientSendsOneMessage()) {
            arrivingSince = NEVER;
            lastMessage = System.nanoTime();
            lease.take(Weights.CALL);
        }
        return lease;
    }

    /** The pieces of an upload get no reply each. */
    synchronized void handled() {
        if (type == MethodDescriptor.MethodType.CLIENT_STREAMING) {
            releaseOldest();
        }
    }

    synchronized void allArrived() {
        expectsMore = false;
        arrivingSince = NEVER;
    }

    synchronized void replying(long bytes) {
        newest().lease().take(bytes);
    }

    synchronized void answered() {
        lastMessage = System.nanoTime();
        repliesWaiting++;
    }

    synchronized void repliesLeft() {
        for (; repliesWaiting > 0; repliesWaiting--) {
            releaseOldest();
        }
    }

    private void releaseOldest() {
        if (!leases.isEmpty()) {
            leases.remove().release();
        }
    }

    synchronized void closing() {
        closingSince = System.nanoTime();
    }

    @Override
    public synchronized void streamClosed(Status status) {
        ended = true;
        memory = null;
        open.remove(this);
        leases.forEach(Lease::release);
        leases.clear();
        release(arriving);
        release(standing);
        arriving = null;
        standing = null;
    }

    private static void release(@Nullable Lease lease) {
        if (lease != null) {
            lease.release();
        }
    }

    /** Ends the call if its caller is too slow. A status cannot overtake a reply that is not read, so then it hangs up. */
    void enforceDeadlines(Consumer<SocketAddress> hangUp) {
        MeteredCall<?, ?> watched;
        String fault = null;
        boolean unread;
        synchronized (this) {
            watched = Objects.requireNonNull(call);
            unread = isOver(closingSince, limits.slow());
            if (isOver(arrivingSince, limits.slow())) {
                fault = "the request did not arrive within " + limits.slow().toSeconds() + " s";
            } else if (isOver(lastMessage, limits.idle()) && (expectsMore || !watched.isReady())) {
                fault = "the stream was idle for " + limits.idle().toSeconds() + " s; open another";
            }
        }
        if (unread) {
            hangUp.accept(watched.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
        } else if (fault != null) {
            watched.refuse(Status.DEADLINE_EXCEEDED.withDescription(fault).asRuntimeException());
        }
    }

    private static boolean isOver(long since, Duration limit) {
        return since != NEVER && System.nanoTime() - since > limit.toNanos();
    }
}
