package io.gramline.bench.server;

import io.gramline.bench.workload.Workload;
import io.gramline.v1.Sample;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** How fast records get from a producer into a served model. */
final class Ingestion {
    /** Records are made beforehand, and sent round and round. */
    private static final int DISTINCT = 1 << 15;

    private Ingestion() {}

    static List<Sample> samples(String model, Workload workload, int keys) {
        List<Sample> samples =
                workload.messages().limit(Math.max(DISTINCT / keys, 10L) * keys).toList();
        return IntStream.range(0, samples.size())
                .mapToObj(i -> samples.get(i).toBuilder()
                        .setModel(model)
                        .setKey(keys == 1 ? "" : "key-" + i % keys)
                        .build())
                .toList();
    }

    static List<byte[]> protobuf(List<Sample> samples) {
        return samples.stream().map(Sample::toByteArray).toList();
    }

    static void send(Producer<byte[], byte[]> producer, String topic, List<byte[]> records, long from, long count) {
        for (long i = from; i < from + count; i++) {
            var unused = producer.send(new ProducerRecord<>(topic, records.get((int) (i % records.size()))));
        }
    }

    /** Sends so many records, and returns once the last has had its effect. */
    interface Burst {
        void run(int count) throws InterruptedException;
    }

    /** Records a second, from the first sent to the last served, after as many to warm up. */
    static double rate(int count, Burst burst) throws InterruptedException {
        burst.run(count);
        long start = System.nanoTime();
        burst.run(count);
        return count * 1e9 / (System.nanoTime() - start);
    }

    static Burst learning(Server server, String model, String topic, List<byte[]> records) {
        return count -> {
            long before = server.show(model).getSamplesLearned();
            send(server.producer, topic, records, before, count);
            server.await(model, info -> info.getSamplesLearned() == before + count);
        };
    }

    static double protobufRate(Server server, String model, Workload workload, int keys, int count)
            throws InterruptedException {
        server.create(model, workload);
        return rate(count, learning(server, model, Server.TOPICS.samples(), protobuf(samples(model, workload, keys))));
    }
}
