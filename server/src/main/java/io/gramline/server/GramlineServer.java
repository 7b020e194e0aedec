package io.gramline.server;

import io.gramline.core.linalg.Routines;
import io.gramline.server.access.Access;
import io.gramline.server.api.Backend;
import io.gramline.server.api.LearningApi;
import io.gramline.server.api.ModelApi;
import io.gramline.server.api.PredictionApi;
import io.gramline.server.broker.EmbeddedBroker;
import io.gramline.server.grpc.GrpcEndpoint;
import io.gramline.server.limits.CallLimits;
import io.gramline.server.metrics.Metrics;
import io.gramline.streams.Learners;
import io.gramline.streams.snapshot.SnapshotReader;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.SourceTrimmer;
import io.gramline.streams.topic.TopicSetup;
import io.gramline.streams.topic.Topics;
import io.grpc.BindableService;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running server: its broker if embedded, its learners, the models that it serves and its gRPC endpoint. */
public final class GramlineServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GramlineServer.class);

    /** Closed newest first. */
    private final Deque<AutoCloseable> parts;

    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final String bootstrapServers;
    private final Backend backend;
    private final GrpcEndpoint.Operations api;
    private final GrpcEndpoint grpc;
    private final Metrics metrics;

    /** Returns once the server answers from all the models that Kafka has. */
    public static GramlineServer start(ServerOptions options) throws StartupException {
        return start(options, Access.LOCAL, CallLimits.standard(), server -> List.of());
    }

    /** The function makes further gRPC services, and may ask the server only for its operations meanwhile. */
    public static GramlineServer start(
            ServerOptions options,
            Access access,
            CallLimits limits,
            Function<GramlineServer, List<BindableService>> moreServices)
            throws StartupException {
        Deque<AutoCloseable> parts = new ArrayDeque<>();
        try {
            return new GramlineServer(options, access, limits, moreServices, parts);
        } catch (StartupException e) {
            closeAll(parts);
            throw e;
        } catch (ExecutionException | KafkaException e) {
            closeAll(parts);
            throw kafkaFailed(options, e);
        } catch (InterruptedException e) {
            closeAll(parts);
            Thread.currentThread().interrupt();
            throw new StartupException("the start was interrupted", e);
        } catch (RuntimeException e) {
            closeAll(parts);
            throw e;
        }
    }

    private GramlineServer(
            ServerOptions options,
            Access access,
            CallLimits limits,
            Function<GramlineServer, List<BindableService>> moreServices,
            Deque<AutoCloseable> parts)
            throws StartupException, ExecutionException, InterruptedException {
        this.parts = parts;
        DataDirectory directory = own(DataDirectory.open(options.dataDir()));
        InetSocketAddress address = freeAddress(options, access);
        LOG.info("{}", Routines.describe());
        boolean embedded = options.bootstrapServers() == null;
        bootstrapServers = options.bootstrapServers() != null
                ? options.bootstrapServers()
                : own(startBroker(directory, options.kafkaPort())).bootstrapServers();

        KafkaClients clients = new KafkaClients(bootstrapServers, options.kafkaConfig());
        Admin admin = clients.admin();
        parts.push(() -> admin.close(Duration.ZERO));
        Layout layout = TopicSetup.ensure(admin, new Topics(options.topicPrefix()), embedded);
        if (embedded) {
            own(new SourceTrimmer(admin, layout.topics()));
        }
        SnapshotReader snapshots = own(new SnapshotReader(clients, layout));
        Learners learners = options.role() == ServerOptions.Role.PREDICT
                ? null
                : own(new Learners(
                        clients,
                        layout,
                        snapshots.catalog(),
                        new Learners.Options(directory.state(embedded), options.autoCreate(), embedded),
                        cause -> stopped.completeExceptionally(
                                new IllegalStateException("the learners have stopped: " + cause))));

        backend = own(new Backend(clients, admin, layout, snapshots));
        api = new GrpcEndpoint.Operations(
                new PredictionApi(backend), new LearningApi(backend, options.autoCreate()), new ModelApi(backend));
        metrics = own(new Metrics(Release.version(), options.role(), options.dataDir()));
        try {
            grpc = own(new GrpcEndpoint(
                    address, access, limits, api, metrics, directory.spool(), moreServices.apply(this)));
        } catch (IOException e) {
            throw cannotListen(options, e);
        }
        snapshots.loaded().get();
        metrics.watchServing(snapshots.catalog(), backend, api.predictions());
        grpc.setServing(true);
        if (learners != null) {
            learners.start();
            metrics.watchLearning(learners);
        }
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    /** Tries the port first, so that a busy one is reported before the broker's slow start. */
    private static InetSocketAddress freeAddress(ServerOptions options, Access access) throws StartupException {
        InetSocketAddress address = new InetSocketAddress(access.listenAddress(options.bind()), options.grpcPort());
        try (ServerSocket trial = new ServerSocket()) {
            trial.bind(address);
            return address;
        } catch (IOException e) {
            throw cannotListen(options, e);
        }
    }

    private static StartupException cannotListen(ServerOptions options, IOException e) {
        return new StartupException(
                "cannot listen for gRPC on " + options.bind() + ":" + options.grpcPort() + " (" + e.getMessage()
                        + "); choose another --grpc-port or --bind",
                e);
    }

    private static EmbeddedBroker startBroker(DataDirectory directory, int port) throws StartupException {
        try {
            return EmbeddedBroker.start(directory.broker(), port);
        } catch (BindException e) {
            throw new StartupException(
                    "cannot listen for Kafka on " + EmbeddedBroker.HOST + ":" + port + " (" + e.getMessage()
                            + "); choose another --kafka-port, or use the broker there with --bootstrap-servers",
                    e);
        } catch (IOException | RuntimeException e) {
            throw new StartupException(
                    "cannot start Kafka in " + directory.broker() + ": "
                            + rootCause(e).getMessage(),
                    e);
        }
    }

    private static StartupException kafkaFailed(ServerOptions options, Exception failure) {
        String where = Objects.requireNonNullElse(options.bootstrapServers(), "the embedded broker");
        Throwable cause = rootCause(failure);
        return new StartupException(
                cause instanceof TimeoutException
                        ? "cannot reach Kafka at " + where + "; check --bootstrap-servers and --kafka-config"
                        : "cannot use Kafka at " + where + ": " + cause.getMessage(),
                failure);
    }

    private static Throwable rootCause(Throwable failure) {
        return failure.getCause() == null ? failure : rootCause(failure.getCause());
    }

    public int grpcPort() {
        return grpc.port();
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }

    public boolean isReady() {
        return backend.isReady() && !stopped.isDone();
    }

    /** About how many samples are on Kafka and not yet served. Empty while Kafka does not answer. */
    public OptionalLong lag() {
        return backend.lag();
    }

    public Metrics metrics() {
        return metrics;
    }

    public PredictionApi predictions() {
        return api.predictions();
    }

    public LearningApi learning() {
        return api.learning();
    }

    public ModelApi models() {
        return api.models();
    }

    /**
     * Returns once the server has been closed.
     *
     * @throws IllegalStateException with one line for the user, if the learners have stopped for good
     */
    public void awaitStop() throws InterruptedException {
        try {
            stopped.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(rootCause(e).getMessage(), e);
        }
    }

    /** Takes no new gRPC call. Those under way go on until the server is closed, and for some seconds then. */
    public void drain() {
        grpc.drain();
    }

    @Override
    public synchronized void close() {
        closeAll(parts);
        stopped.complete(null);
    }

    private static void closeAll(Deque<AutoCloseable> parts) {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("A part of the server did not close cleanly", e);
            }
        }
    }
}
