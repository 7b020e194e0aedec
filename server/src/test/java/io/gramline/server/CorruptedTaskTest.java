package io.gramline.server;

import static io.gramline.server.Samples.FIXED;
import static io.gramline.server.Samples.assertPredicts;
import static io.gramline.server.Samples.learnt;
import static io.gramline.server.Samples.stream;
import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.core.codec.Envelope;
import io.gramline.streams.topic.Format;
import io.gramline.streams.v1.Routed;
import io.gramline.v1.ReplayDeadLettersRequest;
import io.gramline.v1.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Timeouts make Kafka Streams call a task corrupted, and its own recovery from that can skip or repeat records. */
public class CorruptedTaskTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer(Map.of(
            StreamsConfig.DEFAULT_CLIENT_SUPPLIER_CONFIG,
            FaultyClients.class.getName(),
            StreamsConfig.mainConsumerPrefix("session.timeout.ms"),
            "6000",
            StreamsConfig.mainConsumerPrefix("interceptor.classes"),
            SkipsInput.class.getName()));

    /** Times out once, after its step has been passed so many times. */
    @SuppressWarnings("ImmutableEnumChecker") // Kafka Streams makes the producer, so only static state reaches it.
    enum Fault {
        ROUTING(3000),
        LOGGING(30),
        AFTER_COMMIT(2),
        /** No timeout, but what one has been seen to lead to. */
        SKIPPED_INPUT(3000);

        final int passes;
        final AtomicInteger countdown = new AtomicInteger();

        Fault(int passes) {
            this.passes = passes;
        }

        void pass() {
            if (countdown.decrementAndGet() == 0) {
                throw new TimeoutException("a timeout made by the test");
            }
        }
    }

    public static final class FaultyClients extends DefaultKafkaClientSupplier {
        @Override
        public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
            return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
                @Override
                public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
                    try {
                        if (record.topic().endsWith("-repartition")) {
                            Fault.ROUTING.pass();
                        } else if (record.topic().endsWith("-changelog")) {
                            Fault.LOGGING.pass();
                        }
                    } catch (TimeoutException e) {
                        callback.onCompletion(null, e);
                        return null;
                    }
                    return super.send(record, callback);
                }

                @Override
                public void commitTransaction() {
                    super.commitTransaction();
                    Fault.AFTER_COMMIT.pass();
                }
            };
        }
    }

    /** Hides one routed record from its learner. */
    public static final class SkipsInput implements ConsumerInterceptor<byte[], byte[]> {
        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> shown = new HashMap<>();
            for (TopicPartition partition : records.partitions()) {
                List<ConsumerRecord<byte[], byte[]>> kept = new ArrayList<>(records.records(partition));
                if (partition.topic().endsWith("-repartition") && kept.size() > 10) {
                    kept.subList(0, kept.size() - 10)
                            .removeIf(record -> Fault.SKIPPED_INPUT.countdown.decrementAndGet() == 0);
                }
                shown.put(partition, kept);
            }
            return new ConsumerRecords<>(shown, records.nextOffsets());
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @ParameterizedTest
    @EnumSource
    void eachSampleIsLearntOnce(Fault fault) {
        TestClient client = SERVER.client();
        String model = fault.name();
        // Several keys keep several tasks busy, and all tasks of a thread share one transaction.
        List<List<Sample>> keys = IntStream.range(0, 8)
                .mapToObj(i -> stream(model, "k" + i, 1500, i))
                .toList();
        client.create(model, FIXED);

        fault.countdown.set(fault.passes);
        client.learn(IntStream.range(0, 8 * 1500)
                .mapToObj(i -> keys.get(i % 8).get(i / 8))
                .toList());

        assertThat(fault.countdown.get()).as("the fault has happened").isNotPositive();
        for (List<Sample> samples : keys) {
            assertThat(client.info(model, samples.get(0).getKey()).getSamplesLearned())
                    .isEqualTo(1500);
            assertPredicts(client.predict(model, samples.get(0).getKey()), learnt(FIXED, samples));
        }
    }

    @Test
    void aRoutedRecordFromANewerReleaseStaysListedThroughAReplay() {
        byte[] newer = Envelope.seal(Format.ROUTED.kind(), 99, Routed.getDefaultInstance());
        SERVER.client().create("beside", Samples.FIXED);
        SERVER.produce(SERVER.topics().routed(), 2, null, newer);
        SERVER.flush();
        Predicate<ConsumerRecord<String, byte[]>> isNewer = letter -> Arrays.equals(letter.value(), newer);
        SERVER.consume(SERVER.topics().deadLetters(), 1, isNewer);

        SERVER.server()
                .learning()
                .replayDeadLetters(ReplayDeadLettersRequest.getDefaultInstance())
                .join();

        assertThat(SERVER.consume(SERVER.topics().deadLetters(), 2, isNewer)).hasSize(2);
    }
}
