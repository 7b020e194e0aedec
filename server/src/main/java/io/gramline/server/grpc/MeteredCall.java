package io.gramline.server.grpc;

import com.google.protobuf.MessageLite;
import io.gramline.server.api.Statuses;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.io.InputStream;
import java.util.Objects;

/** A call as its service sees it. It can be refused at any time, from any thread; the service then sees it cancelled. */
final class MeteredCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
    private final MethodDescriptor<Q, R> method;
    private final RequestReader<Q> reader;
    private final CallMeter meter;

    /** A call that changes anything is never refused for its reply, since callers repeat what was refused. */
    private final boolean onlyReads;

    private volatile boolean closed;
    private volatile boolean refused;

    /** Of a call's methods only the descriptor names the type of its requests, so the cast is safe. */
    @SuppressWarnings("unchecked")
    MeteredCall(
            ServerCall<InputStream, R> call, MethodDescriptor<Q, R> method, RequestReader<Q> reader, CallMeter meter) {
        super((ServerCall<Q, R>) call);
        this.method = method;
        this.reader = reader;
        this.meter = meter;
        String name = Objects.requireNonNullElse(method.getBareMethodName(), "");
        onlyReads = name.startsWith("Get") || name.startsWith("List");
    }

    ServerCall.Listener<InputStream> listener(ServerCall.Listener<Q> service) {
        return new ServerCall.Listener<>() {
            @Override
            public void onMessage(InputStream message) {
                unlessClosed(() -> service.onMessage(reader.read(message, meter.arrived())));
                meter.handled();
            }

            @Override
            public void onHalfClose() {
                meter.allArrived();
                unlessClosed(service::onHalfClose);
            }

            @Override
            public void onReady() {
                meter.repliesLeft();
                unlessClosed(service::onReady);
            }

            @Override
            public void onCancel() {
                service.onCancel();
            }

            @Override
            public void onComplete() {
                if (refused) {
                    service.onCancel();
                } else {
                    service.onComplete();
                }
            }
        };
    }

    private void unlessClosed(Runnable step) {
        try {
            if (!closed) {
                step.run();
            }
        } catch (RuntimeException e) {
            refuse(e);
        }
    }

    synchronized void refuse(RuntimeException reason) {
        if (!closed) {
            refused = true;
            close(Statuses.of(reason).getStatus(), new Metadata());
        }
    }

    @Override
    public MethodDescriptor<Q, R> getMethodDescriptor() {
        return method;
    }

    @Override
    public synchronized void sendHeaders(Metadata headers) {
        if (!closed) {
            super.sendHeaders(headers);
        }
    }

    @Override
    public synchronized void sendMessage(R response) {
        if (onlyReads) {
            // The objects are made by now, but their bytes wait here for as long as the caller takes to read them.
            unlessClosed(() -> meter.replying(2L * ((MessageLite) response).getSerializedSize()));
        }
        if (!closed) {
            super.sendMessage(response);
            if (!method.getType().serverSendsOneMessage()) {
                meter.answered();
                if (isReady()) {
                    meter.repliesLeft();
                }
            }
        }
    }

    @Override
    public synchronized void close(Status status, Metadata trailers) {
        if (!closed) {
            closed = true;
            meter.closing();
            super.close(status, trailers);
        }
    }
}
