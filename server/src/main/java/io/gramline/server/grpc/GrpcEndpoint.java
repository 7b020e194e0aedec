package io.gramline.server.grpc;

import io.gramline.server.access.Access;
import io.gramline.server.access.Tls;
import io.gramline.server.api.LearningApi;
import io.gramline.server.api.ModelApi;
import io.gramline.server.api.PredictionApi;
import io.gramline.server.limits.CallLimits;
import io.gramline.server.metrics.Metrics;
import io.grpc.BindableService;
import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptors;
import io.grpc.ServerStreamTracer;
import io.grpc.TlsServerCredentials;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gRPC server. Handlers run on the transport's threads, so none may block. */
public final class GrpcEndpoint implements AutoCloseable {
    /** The operations to serve. */
    public record Operations(PredictionApi predictions, LearningApi learning, ModelApi models) {}

    public static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    private static final int CALLS_A_CONNECTION = 256;

    private final HealthStatusManager health = new HealthStatusManager();
    private final Set<CallMeter> calls = ConcurrentHashMap.newKeySet();
    private final Sockets sockets;
    private final Server server;
    private long drainedBy;

    /** Starts to listen, and reports itself as not serving. */
    public GrpcEndpoint(
            InetSocketAddress address,
            Access access,
            CallLimits limits,
            Operations api,
            Metrics metrics,
            Path spoolDirectory,
            List<BindableService> more)
            throws IOException {
        sockets = new Sockets(limits.connections());
        NettyServerBuilder builder = NettyServerBuilder.forAddress(address, credentials(access.tls()))
                .channelFactory(sockets::newListener)
                .bossEventLoopGroup(sockets.threads)
                .workerEventLoopGroup(sockets.threads)
                .directExecutor()
                .maxInboundMessageSize(CallLimits.MESSAGE_BYTES)
                .maxConcurrentCallsPerConnection(CALLS_A_CONNECTION)
                .flowControlWindow(CallMeter.WINDOW_BYTES)
                .handshakeTimeout(limits.slow().toMillis(), TimeUnit.MILLISECONDS)
                .maxConnectionIdle(limits.idle().toMillis(), TimeUnit.MILLISECONDS)
                .keepAliveTime(limits.idle().toMillis(), TimeUnit.MILLISECONDS)
                .permitKeepAliveTime(5, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .addStreamTracerFactory(new CallTimers(metrics))
                .addStreamTracerFactory(new ServerStreamTracer.Factory() {
                    @Override
                    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
                        return new CallMeter(limits, calls);
                    }
                });
        Admission admission = new Admission(access.tokens(), limits.memory());
        Stream.concat(
                        Stream.of(
                                new PredictionService(api.predictions()),
                                new LearningService(api.learning()),
                                new ModelService(api.models(), spoolDirectory),
                                health.getHealthService()),
                        more.stream())
                .forEach(service -> builder.addService(admission.guard(service.bindService())));
        for (BindableService reflection : List.of(ProtoReflectionServiceV1.newInstance(), olderReflection())) {
            builder.addService(admission.guard(ServerInterceptors.intercept(reflection, new JsonNames())));
        }
        server = builder.build();
        setServing(false);
        try {
            server.start();
        } catch (IOException e) {
            sockets.close();
            throw e;
        }
        var unused = sockets.threads.scheduleWithFixedDelay(
                () -> calls.forEach(call -> call.enforceDeadlines(sockets::hangUp)),
                0,
                limits.tickMillis(),
                TimeUnit.MILLISECONDS);
    }

    private static ServerCredentials credentials(@Nullable Tls tls) {
        if (tls == null) {
            return InsecureServerCredentials.create();
        }
        TlsServerCredentials.Builder credentials =
                TlsServerCredentials.newBuilder().keyManager(tls.identity().getKeyManagers());
        if (tls.clients() != null) {
            credentials
                    .trustManager(tls.clients().getTrustManagers())
                    .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE);
        }
        return credentials.build();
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

    /** Takes no new call, and starts the time that those under way have to end. */
    public synchronized void drain() {
        if (!server.isShutdown()) {
            drainedBy = System.nanoTime() + CallLimits.DRAIN.toNanos();
            health.enterTerminalState();
            server.shutdown();
        }
    }

    @Override
    public synchronized void close() {
        drain();
        try {
            server.awaitTermination(drainedBy - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            server.shutdownNow();
            sockets.close();
        }
    }
}
