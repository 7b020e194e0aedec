package io.gramline.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.util.Values;
import io.gramline.core.codec.SampleCodec;
import io.gramline.core.codec.SettingsCodec;
import io.gramline.core.learner.Learner;
import io.gramline.server.Samples;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Topics;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Policy;
import io.gramline.v1.Sample;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends samples while faults happen, and then checks what became of each.
 *
 * <ul>
 *   <li>{@code window} gets samples with no ids from a producer that aborts every fourth transaction, and bad records.
 *   <li>{@code absorb} gets samples with ids through Learn, which is retried until it answers.
 *   <li>{@code tuned} gets the same for ever new keys, so that tuning and checkpoints never end.
 * </ul>
 */
final class Load implements AutoCloseable {
    static final double[] PROBE = {0.3, -0.4};
    static final List<String> KEYS = List.of("k0", "k1", "k2", "k3", "k4", "k5");

    private static final Topics TOPICS = new Topics("gramline");
    private static final ModelSettings WINDOW =
            Samples.FIXED.toBuilder().setPolicy(Policy.POLICY_WINDOW).build();
    private static final Duration PAUSE = Duration.ofMillis(400);
    private static final int TUNED_PER_CALL = 50;
    private static final int TUNED_PER_KEY = 600;

    private final Node server;
    private final KafkaClients clients;
    private final Producer<byte[], byte[]> producer;
    private final Map<String, List<Sample>> window = new HashMap<>();
    private final Map<String, List<Sample>> absorb = new HashMap<>();
    private final List<String> bad = new ArrayList<>();
    private final Repeater transactions;
    private final Repeater calls;
    private int transaction;
    private int call;
    private int retries;

    /** Returns once each key is served. */
    Load(Node server, String kafka, Map<String, String> kafkaConfig) {
        this.server = server;
        server.create("window", WINDOW);
        server.create("absorb", Samples.FIXED);
        server.create("tuned", ModelSettings.newBuilder().setBudget(8).build());
        // The producer outwaits every fault, so it always knows how a transaction ended.
        Map<String, String> patient = new HashMap<>(kafkaConfig);
        Stream.of("max.block.ms", "delivery.timeout.ms", "transaction.timeout.ms")
                .forEach(name -> patient.put(name, Long.toString(Node.PATIENCE.toMillis())));
        clients = new KafkaClients(kafka, patient);
        producer = clients.transactionalProducer("load");
        producer.initTransactions();
        transact();
        transactions = new Repeater(PAUSE, this::transact);
        calls = new Repeater(PAUSE, this::learn);
        awaitProgress();
    }

    private void transact() {
        boolean aborts = ++transaction % 4 == 0;
        producer.beginTransaction();
        for (int k = 0; k < KEYS.size(); k++) {
            List<Sample> samples = Samples.stream("window", KEYS.get(k), 20, 100L * transaction + k);
            samples.forEach(sample -> produce(sample.toByteArray()));
            if (!aborts) {
                window.computeIfAbsent(KEYS.get(k), key -> new ArrayList<>()).addAll(samples);
            }
        }
        Sample tooWide = Sample.newBuilder()
                .setModel("window")
                .setKey(KEYS.get(transaction % KEYS.size()))
                .addAllVector(List.of(1.0, 2.0, 3.0))
                .setLabel(Values.of(transaction))
                .build();
        List<byte[]> records = List.of(tooWide.toByteArray(), ("{not a sample " + transaction).getBytes(UTF_8));
        records.forEach(this::produce);
        if (aborts) {
            producer.flush();
            producer.abortTransaction();
        } else {
            producer.commitTransaction();
            records.forEach(record -> bad.add(HexFormat.of().formatHex(record)));
        }
    }

    private void produce(byte[] value) {
        var unused = producer.send(new ProducerRecord<>(TOPICS.samples(), value));
    }

    private void learn() {
        List<Sample> batch = new ArrayList<>(
                Samples.stream("tuned", "t" + call * TUNED_PER_CALL / TUNED_PER_KEY, TUNED_PER_CALL, call));
        call++;
        for (int k = 0; k < KEYS.size(); k++) {
            List<Sample> samples = Samples.stream("absorb", KEYS.get(k), 20, -100L * call - k);
            absorb.computeIfAbsent(KEYS.get(k), key -> new ArrayList<>()).addAll(samples);
            batch.addAll(samples);
        }
        LearnRequest.Builder request = LearnRequest.newBuilder();
        batch.forEach(sample -> request.addSamples(sample.toBuilder().setId(call + "-" + request.getSamplesCount())));
        if (call % 5 == 0) {
            // A fast machine answers even this in time, so the answer counts as lost either way.
            answers(request.build(), Duration.ofMillis(3));
            retries++;
        }
        while (!answers(request.build(), Duration.ofSeconds(3))
                && !Thread.currentThread().isInterrupted()) {
            retries++;
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private boolean answers(LearnRequest request, Duration deadline) {
        try {
            assertThat(server.learning(deadline).learn(request).getRefusedList())
                    .isEmpty();
            return true;
        } catch (StatusRuntimeException e) {
            return false;
        }
    }

    /** Returns once every key of both fixed models serves samples that it does not serve now. */
    void awaitProgress() {
        long[] before = counts();
        await().atMost(Node.PATIENCE)
                .pollInterval(PAUSE)
                .until(this::counts, now -> IntStream.range(0, now.length).allMatch(i -> now[i] > before[i]));
    }

    private long[] counts() {
        return Stream.of("window", "absorb")
                .flatMapToLong(model -> KEYS.stream().mapToLong(key -> learnt(model, key)))
                .toArray();
    }

    private long learnt(String model, String key) {
        try {
            return server.info(model, key).getSamplesLearned();
        } catch (StatusRuntimeException e) {
            assertThat(e.getStatus().getCode()).isEqualTo(Status.Code.NOT_FOUND);
            return 0;
        }
    }

    /** Stops sending, checks every count and model, and returns a line about them. */
    String audit() throws Exception {
        transactions.finish();
        calls.finish();
        // These follow all other samples into every learner partition.
        server.create("last", Samples.FIXED);
        server.learn(IntStream.range(0, 40)
                .mapToObj(k -> Samples.stream("last", "k" + k, 1, k).get(0))
                .toList());

        long learnt = server.info("tuned", "").getSamplesLearned();
        assertThat(learnt).isEqualTo((long) call * TUNED_PER_CALL);
        for (String key : KEYS) {
            assertThat(learnt("window", key)).isEqualTo(window.get(key).size());
            assertThat(predict("window", key)).isCloseTo(batchSolve(window.get(key)), within(1e-6));
            assertThat(learnt("absorb", key)).isEqualTo(absorb.get(key).size());
            assertThat(predict("absorb", key)).isCloseTo(undisturbed(Samples.FIXED, absorb.get(key)), within(1e-6));
            learnt += window.get(key).size() + absorb.get(key).size();
        }
        assertThat(DeadLetterValues.read(clients, bad.size())).containsExactlyInAnyOrderElementsOf(bad);
        long repeats = server.info("absorb", "").getCounts().getRepeats()
                + server.info("tuned", "").getCounts().getRepeats();
        assertThat(repeats).as("samples that a retry sent again").isPositive();
        return "%d sent = %d learnt + %d dead letters; %d aborted transactions; %d retries repeated %d samples"
                .formatted(learnt + bad.size(), learnt, bad.size(), transaction / 4, retries, repeats);
    }

    private double predict(String model, String key) {
        return server.predict(model, key, PROBE).getPredictions(0).getValue();
    }

    private static double batchSolve(List<Sample> all) {
        return BatchSolve.predict(WINDOW, all.subList(all.size() - WINDOW.getBudget(), all.size()), PROBE);
    }

    /** Depends on every sample and on their order. */
    static double undisturbed(ModelSettings settings, List<Sample> samples) {
        try (Learner learner = new Learner(SettingsCodec.toSettings(settings))) {
            samples.forEach(sample -> learner.learn(SampleCodec.toSample(sample)));
            return learner.model()
                    .predict(io.gramline.core.sample.Row.vector(PROBE))
                    .value();
        }
    }

    @Override
    public void close() {
        transactions.close();
        calls.close();
        producer.close(Duration.ZERO);
    }
}
