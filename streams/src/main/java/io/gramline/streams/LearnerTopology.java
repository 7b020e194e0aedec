package io.gramline.streams;

import io.gramline.streams.learning.Address;
import io.gramline.streams.learning.LearnerProcessor;
import io.gramline.streams.learning.LearnerSetup;
import io.gramline.streams.routing.Router;
import io.gramline.streams.topic.TopicSetup;
import io.gramline.streams.topic.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.state.Stores;

/** Sources, router, repartition, learner, outputs. The names here are those of stored things, and never change. */
public final class LearnerTopology {
    /** A process that starts empties its local state, so only a restore in progress needs tombstones. */
    private static final String TOMBSTONE_MS = "1800000";

    private LearnerTopology() {}

    public static Topology build(LearnerSetup setup) {
        Topics topics = setup.layout().topics();
        Serde<byte[]> bytes = Serdes.ByteArray();
        Map<String, String> changelog = new HashMap<>(TopicSetup.COMPACTED);
        changelog.put("delete.retention.ms", TOMBSTONE_MS);

        StreamsBuilder builder = new StreamsBuilder();
        builder.addStateStore(Stores.keyValueStoreBuilder(
                        Stores.persistentKeyValueStore(LearnerProcessor.STORE), Serdes.Bytes(), bytes)
                .withCachingEnabled()
                .withLoggingEnabled(changelog));
        builder.stream(
                        topics.sources(),
                        Consumed.with(bytes, bytes)
                                .withTimestampExtractor((record, partitionTime) -> arrival(record))
                                // Stated here, Kafka Streams seeks by itself, where RetentionAlarm sees it.
                                .withOffsetResetPolicy(AutoOffsetReset.earliest())
                                .withName("sources"))
                .process(() -> new FailStop<>(new Router(setup.layout())), Named.as("router"))
                .repartition(Repartitioned.with(Serdes.Integer(), bytes)
                        .withName(Topics.REPARTITION)
                        .withNumberOfPartitions(setup.layout().partitions())
                        .withStreamPartitioner((topic, destination, value, count) -> Optional.of(Set.of(destination))))
                .process(() -> new FailStop<>(new LearnerProcessor(setup)), Named.as("learner"), LearnerProcessor.STORE)
                .to(
                        (address, value, context) -> address.topic(),
                        Produced.with(addressKeys(), bytes)
                                .withStreamPartitioner((topic, address, value, count) ->
                                        Optional.ofNullable(address.partition()).map(Set::of))
                                .withName("outputs"));
        return builder.build();
    }

    /** A producer's own timestamp can be anything, so only the broker's is believed. */
    private static long arrival(ConsumerRecord<?, ?> record) {
        return record.timestampType() == TimestampType.LOG_APPEND_TIME
                ? record.timestamp()
                : System.currentTimeMillis();
    }

    private static Serde<Address> addressKeys() {
        return Serdes.serdeFrom(
                (topic, address) -> address.key() == null ? null : address.key().toByteArray(), (topic, data) -> {
                    throw new UnsupportedOperationException("addresses are only written");
                });
    }
}
