package io.gramline.server.grpc;

import io.gramline.server.access.Grant;
import io.gramline.server.access.Scope;
import io.gramline.server.access.Tokens;
import io.gramline.server.limits.CallMemory;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import java.io.InputStream;
import java.util.List;

/** Stands before every gRPC method: checks the token, and has each message weighed before it is parsed. */
final class Admission {

    /** Leaves a request unread. */
    private static final MethodDescriptor.Marshaller<InputStream> UNREAD = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(InputStream message) {
            return message;
        }

        @Override
        public InputStream parse(InputStream message) {
            return message;
        }
    };

    /** Probes need no token, so they must not share the memory of the calls that do. */
    private final CallMemory forProbes = new CallMemory(8 << 20);

    private final Tokens tokens;
    private final CallMemory memory;

    Admission(Tokens tokens, CallMemory memory) {
        this.tokens = tokens;
        this.memory = memory;
    }

    ServerServiceDefinition guard(ServerServiceDefinition service) {
        List<ServerMethodDefinition<?, ?>> methods = service.getMethods().stream()
                .<ServerMethodDefinition<?, ?>>map(this::guard)
                .toList();
        ServiceDescriptor.Builder described = ServiceDescriptor.newBuilder(
                        service.getServiceDescriptor().getName())
                .setSchemaDescriptor(service.getServiceDescriptor().getSchemaDescriptor());
        methods.forEach(method -> described.addMethod(method.getMethodDescriptor()));
        ServerServiceDefinition.Builder guarded = ServerServiceDefinition.builder(described.build());
        methods.forEach(guarded::addMethod);
        return guarded.build();
    }

    private <Q, R> ServerMethodDefinition<InputStream, R> guard(ServerMethodDefinition<Q, R> definition) {
        MethodDescriptor<Q, R> method = definition.getMethodDescriptor();
        boolean isProbe = Permissions.isProbe(method);
        Scope scope = Permissions.scope(method);
        RequestReader<Q> reader = new RequestReader<>(method);
        return ServerMethodDefinition.create(
                method.toBuilder(UNREAD, method.getResponseMarshaller()).build(), (call, headers) -> {
                    CallMeter meter = CallMeter.current();
                    MeteredCall<Q, R> metered = new MeteredCall<>(call, method, reader, meter);
                    meter.open(metered);
                    try {
                        Grant grant = isProbe ? Grant.NOTHING : tokens.grant(headers.get(GrpcEndpoint.AUTHORIZATION));
                        if (!isProbe && scope != null) {
                            grant.require(scope);
                        }
                        meter.admit(grant, isProbe ? forProbes : memory);
                        return metered.listener(
                                definition.getServerCallHandler().startCall(metered, headers));
                    } catch (RuntimeException e) {
                        metered.refuse(e);
                        return new ServerCall.Listener<>() {};
                    }
                });
    }
}
