package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.gramline.server.broker.EmbeddedBroker;
import io.gramline.server.cli.Gramline;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.CreateModelRequest;
import io.gramline.v1.ExportModelRequest;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.ImportModelRequest;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelServiceGrpc;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.PredictionServiceGrpc;
import io.gramline.v1.Row;
import io.gramline.v1.Sample;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A broker or a server in a process of its own, which keeps its ports and its directory over restarts. */
final class Node implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(5);

    final Path directory;
    final int kafkaPort = freePort();
    private final int grpcPort = freePort();
    private final List<String> command = new ArrayList<>();
    private final ManagedChannel channel = Grpc.newChannelBuilderForAddress(
                    EmbeddedBroker.HOST, grpcPort, InsecureChannelCredentials.create())
            .build();
    private Process process;

    private Node(Path directory) throws IOException {
        this.directory = Files.createDirectories(directory);
    }

    /** Settings are written {@code name=value}. */
    static Node broker(Path directory, List<String> settings) throws IOException {
        Node node = new Node(directory);
        node.command.addAll(List.of(
                BrokerProcess.class.getName(), directory.resolve("topics").toString(), "" + node.kafkaPort));
        return node.with(settings);
    }

    Node with(List<String> arguments) {
        command.addAll(arguments);
        return this;
    }

    static Node server(Path directory, String... options) throws IOException {
        Node node = new Node(directory);
        node.command.addAll(List.of(
                Gramline.class.getName(),
                "serve",
                "--data-dir=" + directory,
                "--http-port=0",
                "--grpc-port=" + node.grpcPort,
                "--kafka-port=" + node.kafkaPort));
        node.command.addAll(List.of(options));
        return node;
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** {@code -DjavaOptions} gives every node further options. */
    Node start(String... javaOptions) throws IOException {
        List<String> line = new ArrayList<>(List.of(
                jdkTool("java"),
                "-Xmx512m",
                "--add-modules=jdk.incubator.vector",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path")));
        Pattern.compile(" ")
                .splitAsStream(System.getProperty("javaOptions", ""))
                .filter(option -> !option.isEmpty())
                .forEach(line::add);
        line.addAll(List.of(javaOptions));
        line.addAll(command);
        process = new ProcessBuilder(line)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        directory.resolve("log").toFile()))
                .start();
        return this;
    }

    Node awaitAnswer() {
        await().atMost(PATIENCE)
                .failFast(() -> assertThat(process.isAlive()).as(log()).isTrue())
                .ignoreException(StatusRuntimeException.class)
                .until(() -> {
                    channel.resetConnectBackoff();
                    return models().listModels(ListModelsRequest.getDefaultInstance()) != null;
                });
        return this;
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    long pid() {
        return process.pid();
    }

    int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        return process.exitValue();
    }

    String kafka() {
        return EmbeddedBroker.HOST + ":" + kafkaPort;
    }

    String log() throws IOException {
        return Files.readString(directory.resolve("log"));
    }

    LearningServiceGrpc.LearningServiceBlockingStub learning(Duration deadline) {
        return LearningServiceGrpc.newBlockingStub(channel).withDeadlineAfter(deadline);
    }

    ModelServiceGrpc.ModelServiceBlockingStub models() {
        return ModelServiceGrpc.newBlockingStub(channel).withDeadlineAfter(PATIENCE);
    }

    List<ByteString> export(String model) {
        List<ByteString> pieces = new ArrayList<>();
        models().exportModel(ExportModelRequest.newBuilder().setModel(model).build())
                .forEachRemaining(piece -> pieces.add(piece.getData()));
        return pieces;
    }

    CompletableFuture<ModelInfo> importAs(String model, List<ByteString> pieces) {
        CompletableFuture<ModelInfo> imported = new CompletableFuture<>();
        StreamObserver<ImportModelRequest> upload = ModelServiceGrpc.newStub(channel)
                .importModel(new StreamObserver<>() {
                    @Override
                    public void onNext(ModelInfo info) {
                        imported.complete(info);
                    }

                    @Override
                    public void onError(Throwable failure) {
                        imported.completeExceptionally(failure);
                    }

                    @Override
                    public void onCompleted() {}
                });
        pieces.forEach(piece -> upload.onNext(
                ImportModelRequest.newBuilder().setModel(model).setData(piece).build()));
        upload.onCompleted();
        return imported;
    }

    void create(String model, ModelSettings settings) {
        var unused = models().createModel(CreateModelRequest.newBuilder()
                .setModel(model)
                .setSettings(settings)
                .build());
    }

    /** Returns once the samples are served or dead-lettered. */
    void learn(List<Sample> samples) {
        awaitLearned(send(samples));
    }

    String send(List<Sample> samples) {
        return learning(PATIENCE)
                .learn(LearnRequest.newBuilder().addAllSamples(samples).build())
                .getReceipt();
    }

    void awaitLearned(String receipt) {
        var unused = learning(PATIENCE)
                .awaitLearned(
                        AwaitLearnedRequest.newBuilder().setReceipt(receipt).build());
    }

    ModelInfo info(String model, String key) {
        return models().getModel(
                        GetModelRequest.newBuilder().setModel(model).setKey(key).build());
    }

    PredictResponse predict(String model, String key, double... vector) {
        return PredictionServiceGrpc.newBlockingStub(channel)
                .withDeadlineAfter(PATIENCE)
                .predict(PredictRequest.newBuilder()
                        .setModel(model)
                        .setKey(key)
                        .addRows(Row.newBuilder()
                                .addAllVector(Arrays.stream(vector).boxed().toList()))
                        .build());
    }

    @Override
    public void close() {
        channel.shutdownNow();
        if (process != null) {
            kill();
        }
    }
}
