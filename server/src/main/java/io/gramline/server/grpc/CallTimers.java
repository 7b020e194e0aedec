package io.gramline.server.grpc;

import io.gramline.server.metrics.CallMetrics;
import io.gramline.server.metrics.Metrics;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Records how each call ends, whether the service, the transport or the caller ends it. */
final class CallTimers extends ServerStreamTracer.Factory {
    private final Metrics metrics;
    private final CallMetrics unknown;
    private final Map<String, CallMetrics> byMethod = new ConcurrentHashMap<>();

    CallTimers(Metrics metrics) {
        this.metrics = metrics;
        unknown = metrics.calls("grpc", "other", false);
    }

    @Override
    public ServerStreamTracer newServerStreamTracer(String claimedMethod, Metadata headers) {
        return new ServerStreamTracer() {
            private final long start = System.nanoTime();
            private volatile CallMetrics calls = unknown;

            /** Only a method that the server has gets this far. */
            @Override
            public void serverCallStarted(ServerCallInfo<?, ?> call) {
                calls = of(call.getMethodDescriptor());
            }

            @Override
            public void streamClosed(Status status) {
                calls.record(status.getCode(), System.nanoTime() - start);
            }
        };
    }

    private CallMetrics of(MethodDescriptor<?, ?> method) {
        CallMetrics known = byMethod.get(method.getFullMethodName());
        if (known == null) {
            known = metrics.calls(
                    "grpc",
                    String.valueOf(method.getBareMethodName()),
                    method.getType() == MethodDescriptor.MethodType.UNARY);
            byMethod.put(method.getFullMethodName(), known);
        }
        return known;
    }
}
