package io.gramline.server.grpc;

import io.gramline.server.api.Backend;
import io.gramline.server.api.LearningApi;
import io.gramline.server.api.ModelApi;
import io.gramline.server.api.PredictionApi;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.ServerInterceptors;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** The gRPC server. Handlers run on the transport's threads, so none may block. */
public final class GrpcEndpoint implements AutoCloseable {
    /** The operations to serve. */
    public record Operations(PredictionApi predictions, LearningApi learning, ModelApi models) {}

    private static final int MAX_MESSAGE_BYTES = 16 << 20;
    private static final int DRAIN_SECONDS = 5;

    private final HealthStatusManager health = new HealthStatusManager();
    private final ExecutorService workers =
            Backend.pool("gramline-predictions-%d", Runtime.getRuntime().availableProcessors());
    private final Server server;

    /** Starts to listen, and reports itself as not serving. */
    public GrpcEndpoint(InetSocketAddress address, Operations api, Path spoolDirectory, List<BindableService> more)
            throws IOException {
        NettyServerBuilder builder = NettyServerBuilder.forAddress(address)
                .directExecutor()
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                .addService(new PredictionService(api.predictions(), workers))
                .addService(new LearningService(api.learning()))
                .addService(new ModelService(api.models(), spoolDirectory))
                .addService(health.getHealthService())
                .addService(ServerInterceptors.intercept(ProtoReflectionServiceV1.newInstance(), new JsonNames()))
                .addService(ServerInterceptors.intercept(olderReflection(), new JsonNames()));
        more.forEach(builder::addService);
        server = builder.build();
        setServing(false);
        server.start();
    }

    /** Many clients still know only v1alpha. */
    @SuppressWarnings("deprecation")
    private static BindableService olderReflection() {
        return ProtoReflectionService.newInstance();
    }

    public void setServing(boolean serving) {
        ServingStatus status = serving ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
        health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, status);
        server.getServices()
                .forEach(service ->
                        health.setStatus(service.getServiceDescriptor().getName(), status));
    }

    public int port() {
        return server.getPort();
    }

    /** Lets the calls under way end, for a few seconds. */
    @Override
    public void close() {
        health.enterTerminalState();
        try {
            server.shutdown().awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            server.shutdownNow();
            workers.shutdownNow();
        }
    }
}
