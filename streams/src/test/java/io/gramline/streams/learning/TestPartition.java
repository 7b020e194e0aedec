package io.gramline.streams.learning;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.Values;
import io.gramline.core.codec.SampleCodec;
import io.gramline.core.codec.SettingsCodec;
import io.gramline.core.learner.Learner;
import io.gramline.core.sample.Row;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.snapshot.SnapshotDecoder;
import io.gramline.streams.snapshot.Waits;
import io.gramline.streams.topic.DeadLetterHeaders;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.Topics;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.LearnerPiece;
import io.gramline.streams.v1.Mark;
import io.gramline.streams.v1.Outcome;
import io.gramline.streams.v1.Position;
import io.gramline.streams.v1.Routed;
import io.gramline.streams.v1.Source;
import io.gramline.v1.DeadLetter;
import io.gramline.v1.Kernel;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Sample;
import io.gramline.v1.Scaling;
import io.gramline.v1.ScoredSample;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/** A learner partition with no broker. The test decides when it ticks, when it crashes and when tuning runs. */
final class TestPartition {
    static final String MODEL = "m";
    static final Row PROBE = Row.vector(0.3, -0.4);
    static final ModelSettings FIXED = ModelSettings.newBuilder()
            .setKernel(Kernel.KERNEL_RBF)
            .setSigma(1)
            .setLambda(0.01)
            .setHalfLife(0)
            .setScaling(Scaling.SCALING_NONE)
            .setBudget(16)
            .build();

    private static final Topics TOPICS = new Topics("test");

    final KeyValueStore<Bytes, byte[]> store =
            Stores.inMemoryKeyValueStore(LearnerProcessor.STORE).get();
    final Catalog catalog = new Catalog();
    /** The snapshots topic, as compaction would leave it. */
    final Map<String, byte[]> snapshots = new LinkedHashMap<>();

    final List<DeadLetter> deadLetters = new ArrayList<>();
    final List<ScoredSample> scored = new ArrayList<>();
    final Queue<Runnable> rounds = new ArrayDeque<>();
    boolean tuningPaused;

    private final MockProcessorContext<Address, byte[]> context = new MockProcessorContext<>();
    private final Waits waits = new Waits();
    private final SnapshotDecoder decoder = new SnapshotDecoder(catalog, waits);
    private final LearnerProcessor processor;
    private long nowMs = 1_700_000_000_000L;
    private long offset;

    TestPartition() {
        this(Long.MAX_VALUE);
    }

    TestPartition(long cacheBytes) {
        this(cacheBytes, Capacity.ofHeap(1L << 32));
    }

    TestPartition(long cacheBytes, Capacity capacity) {
        processor = new LearnerProcessor(new LearnerSetup(
                new Layout(TOPICS, 1, Map.of()), catalog, rounds::add, true, cacheBytes, capacity, new Gaps()));
        store.init(context.getStateStoreContext(), store);
        context.addStateStore(store);
        context.setCurrentSystemTimeMs(nowMs);
        processor.init(context);
    }

    static List<Sample> stream(String key, int count, long seed) {
        Random random = new Random(seed);
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    double a = random.nextGaussian();
                    double b = random.nextGaussian();
                    return Sample.newBuilder()
                            .setModel(MODEL)
                            .setKey(key)
                            .addVector(a)
                            .addVector(b)
                            .setLabel(Values.of(Math.sin(a) + b + 0.1 * random.nextGaussian()))
                            .build();
                })
                .toList();
    }

    /** What a learner that is given the samples directly predicts for the probe. */
    static double expected(ModelSettings settings, List<Sample> samples) {
        try (Learner learner = new Learner(SettingsCodec.toSettings(settings))) {
            samples.forEach(sample -> learner.learn(SampleCodec.toSample(sample)));
            return learner.model().predict(PROBE).value();
        }
    }

    static boolean isPage(Bytes key) {
        return key.get()[0] == 3 && key.get()[9] == 1;
    }

    static Command.Builder command() {
        return Command.newBuilder().setModel(MODEL);
    }

    TestPartition create(ModelSettings settings) {
        send(command().setCreate(settings));
        return this;
    }

    /** Returns the record as routed, so that it can be delivered again. */
    byte[] send(Sample sample) {
        return route(SampleRecords.read(Source.SOURCE_PROTOBUF, sample.toByteArray()));
    }

    void send(Source source, byte[] record) {
        route(SampleRecords.read(source, record));
    }

    /** Returns the partition's answer. */
    Outcome run(Command.Builder command) {
        CompletableFuture<List<Outcome>> answers = waits.untilApplied("r" + offset, 1);
        send(command.setRequest("r" + offset));
        settle();
        return answers.getNow(List.of()).get(0);
    }

    String refusalOf(String request, LearnerPiece.Builder piece) {
        CompletableFuture<List<Outcome>> answers = waits.untilApplied(Waits.ofPieces(request), 1);
        send(command().setRequest(request).setKey("").setAdopt(piece));
        settle();
        return answers.getNow(List.of()).get(0).getMessage();
    }

    void send(Command.Builder command) {
        route(Routed.newBuilder()
                .setSource(Source.SOURCE_CONTROL)
                .setModel(command.getModel())
                .setKey(command.getKey())
                .setCommand(command));
    }

    void learn(List<Sample> samples) {
        samples.forEach(this::send);
        settle();
    }

    byte[] route(Routed.Builder routed) {
        byte[] entry = Format.ROUTED.write(
                routed.setOrigin(position(++offset)).setArrivedMs(nowMs).build());
        deliver(entry);
        return entry;
    }

    /** The next record as the router would write it, for the test to deliver or to lose. */
    byte[] routed(Sample sample) {
        return Format.ROUTED.write(SampleRecords.read(Source.SOURCE_PROTOBUF, sample.toByteArray())
                .setOrigin(position(++offset))
                .setStride(1)
                .setArrivedMs(nowMs)
                .build());
    }

    void deliver(byte[] entry) {
        context.setRecordMetadata(TOPICS.routed(), 0, offset);
        processor.process(new Record<>(0, entry, nowMs));
    }

    /** Keeps only what a commit at this moment would. */
    void crash() {
        processor.close();
        context.scheduledPunctuators().forEach(MockProcessorContext.CapturedPunctuator::cancel);
        rounds.clear();
        processor.init(context);
    }

    long nowMs() {
        return nowMs;
    }

    void pass(long millis) {
        nowMs += millis;
        context.setCurrentSystemTimeMs(nowMs);
    }

    void tick() {
        while (!tuningPaused && !rounds.isEmpty()) {
            rounds.remove().run();
        }
        pass(50);
        context.scheduledPunctuators().stream()
                .filter(ticks -> !ticks.cancelled())
                .forEach(ticks -> ticks.getPunctuator().punctuate(nowMs));
        context.forwarded().forEach(output -> collect(output.record()));
        context.resetForwards();
        decoder.flush();
    }

    CompletableFuture<Void> receipt() {
        return waits.untilServed(
                List.of(Mark.newBuilder().setPosition(position(offset)).build()));
    }

    /** Ticks until all that was sent is served. */
    void settle() {
        CompletableFuture<Void> served = receipt();
        for (int ticks = 0; ticks == 0 || !served.isDone(); ticks++) {
            if (ticks == 20_000) {
                throw new AssertionError("the partition does not catch up");
            }
            tick();
        }
    }

    double predict(String key) {
        return catalog.require(MODEL, key).served().model().predict(PROBE).value();
    }

    ModelInfo info(String key) {
        return catalog.require(MODEL).describe(key);
    }

    private static Position position(long offset) {
        return Position.newBuilder().setOffset(offset).build();
    }

    private void collect(Record<? extends Address, ? extends byte[]> record) {
        String topic = record.key().topic();
        if (topic.equals(TOPICS.snapshots())) {
            String key = record.key().key().toStringUtf8();
            decoder.accept(0, key, record.value());
            snapshots.remove(key);
            snapshots.compute(key, (unused, old) -> record.value());
        } else if (topic.equals(TOPICS.deadLetters())) {
            deadLetters.add(DeadLetterHeaders.read(record.headers())
                    .setValue(ByteString.copyFrom(record.value()))
                    .build());
        } else if (topic.equals(TOPICS.predictions())) {
            try {
                scored.add(ScoredSample.parseFrom(record.value()));
            } catch (InvalidProtocolBufferException e) {
                throw new AssertionError(e);
            }
        }
    }
}
