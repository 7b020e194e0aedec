package io.gramline.bench.server;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.gramline.bench.workload.Programs;
import io.gramline.bench.workload.Workload;
import io.gramline.core.codec.SettingsCodec;
import io.gramline.streams.topic.Topics;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.AwaitLearnedResponse;
import io.gramline.v1.CreateModelRequest;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelServiceGrpc;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.Row;
import io.gramline.v1.Sample;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.Producer;

/** {@code gramline serve} with its defaults, and the clients that call it. */
final class Server implements AutoCloseable {
    static final Topics TOPICS = new Topics("gramline");

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    final Node node;
    final ManagedChannel channel;
    final Producer<byte[], byte[]> producer;

    Server(Path data) throws IOException {
        node = new Node(
                Programs.gramline("serve", "--data-dir=" + data, "--grpc-port=0", "--http-port=0", "--kafka-port=0"));
        channel = Grpc.newChannelBuilder(node.address("gRPC"), InsecureChannelCredentials.create())
                .directExecutor()
                .build();
        producer = node.kafka().producer();
    }

    void create(String model, Workload workload) {
        var unused = ModelServiceGrpc.newBlockingStub(channel)
                .createModel(CreateModelRequest.newBuilder()
                        .setModel(model)
                        .setSettings(SettingsCodec.toMessage(workload.settings()))
                        .build());
    }

    ModelInfo show(String model) {
        return ModelServiceGrpc.newBlockingStub(channel)
                .getModel(GetModelRequest.newBuilder().setModel(model).build());
    }

    /** Returns once the model is as wanted. */
    void await(String model, Predicate<ModelInfo> wanted) throws InterruptedException {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        for (long asked = System.nanoTime(); !wanted.test(show(model)); asked = System.nanoTime()) {
            long answered = System.nanoTime();
            if (answered > deadline) {
                throw new IllegalStateException("gave up on " + show(model));
            }
            // Adding up thousands of keys takes time from what is being timed.
            Thread.sleep(Longs.constrainToRange(10 * (answered - asked) / 1_000_000, 50, 250));
        }
    }

    /** Ends once the sample is served. */
    ListenableFuture<AwaitLearnedResponse> learnAndAwait(Sample sample) {
        var learning = LearningServiceGrpc.newFutureStub(channel);
        return Futures.transformAsync(
                learning.learn(LearnRequest.newBuilder().addSamples(sample).build()),
                sent -> learning.awaitLearned(AwaitLearnedRequest.newBuilder()
                        .setReceipt(sent.getReceipt())
                        .build()),
                Runnable::run);
    }

    static PredictRequest question(Sample sample, int rows) {
        Row row = Row.newBuilder()
                .addAllVector(sample.getVectorList())
                .putAllFeatures(sample.getFeaturesMap())
                .build();
        return PredictRequest.newBuilder()
                .setModel(sample.getModel())
                .addAllRows(Collections.nCopies(rows, row))
                .build();
    }

    @Override
    public void close() {
        producer.close();
        channel.shutdownNow();
        node.close();
    }
}
