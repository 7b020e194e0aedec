package io.gramline.streams.client;

import io.gramline.streams.RefusedException;
import io.gramline.streams.snapshot.Waits;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.Receipt;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Sends commands through the control topic. A call returns once this process serves the command's effect. */
public final class CommandSender {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String SILENCE = "the learners have not applied the command within " + PATIENCE.toSeconds()
            + " s; it is queued, and they will apply it when they are running and have caught up";

    private final Producer<byte[], byte[]> producer;
    private final Layout layout;
    private final Waits waits;
    private final RoutingLag lag;

    public CommandSender(
            KafkaClients clients, Producer<byte[], byte[]> producer, Admin admin, Layout layout, Waits waits) {
        this.producer = producer;
        this.layout = layout;
        this.waits = waits;
        lag = new RoutingLag(clients, admin, layout.topics());
    }

    public static Command.Builder command(String model) {
        return Command.newBuilder().setRequest(UUID.randomUUID().toString()).setModel(model);
    }

    /** Throws the first refusal of any partition. */
    public List<Outcome> run(Command command) {
        if (!command.hasCreate()) {
            lag.awaitNone();
        }
        CompletableFuture<List<Outcome>> applied = waits.untilApplied(
                command.getRequest(), layout.destinations(command).size());
        try {
            Receipt receipt = new Receipt();
            addTo(receipt, layout.destinations(command), send(command));
            List<Outcome> outcomes = Futures.await(applied, PATIENCE, SILENCE);
            for (Outcome outcome : outcomes) {
                if (!outcome.getCode().isEmpty()) {
                    throw new RefusedException(RefusedException.Code.valueOf(outcome.getCode()), outcome.getMessage());
                }
            }
            if (command.hasConfigure()) {
                awaitServed(receipt);
            }
            return outcomes;
        } finally {
            applied.cancel(false);
        }
    }

    Future<RecordMetadata> send(Command command) {
        return producer.send(new ProducerRecord<>(layout.topics().control(), 0, null, Format.COMMAND.write(command)));
    }

    void addTo(Receipt receipt, List<Integer> destinations, Future<RecordMetadata> sent) {
        RecordMetadata where = Futures.fromKafka(sent);
        for (int destination : destinations) {
            receipt.add(destination, layout.position(where.topic(), where.partition(), where.offset()));
        }
    }

    void awaitServed(Receipt receipt) {
        Futures.await(waits.untilServed(receipt.marks()), PATIENCE, SILENCE);
    }
}
