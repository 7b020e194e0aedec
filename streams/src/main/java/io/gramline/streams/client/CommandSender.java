package io.gramline.streams.client;

import io.gramline.streams.RefusedException;
import io.gramline.streams.learning.Capacity;
import io.gramline.streams.routing.Names;
import io.gramline.streams.snapshot.Catalog;
import io.gramline.streams.snapshot.Waits;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.KafkaClients;
import io.gramline.streams.topic.Layout;
import io.gramline.streams.topic.ModelOptions;
import io.gramline.streams.topic.Receipt;
import io.gramline.streams.v1.Command;
import io.gramline.streams.v1.Outcome;
import io.gramline.streams.v1.Position;
import io.gramline.v1.ModelSettings;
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

    /** The command that creates a model, unless what is served shows that it would be refused. */
    public static Command creation(String model, ModelSettings settings, Catalog catalog, Capacity capacity) {
        Names.check(model, "");
        ModelOptions.check(settings);
        if (catalog.find(model) != null) {
            throw RefusedException.modelExists(model);
        }
        capacity.checkNewModel(catalog.size());
        return command(model).setCreate(settings).build();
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
            Futures.fromKafka(send(producer, command, receipt));
            List<Outcome> outcomes = awaitSuccess(applied);
            if (command.hasConfigure()) {
                awaitServed(receipt);
            }
            return outcomes;
        } finally {
            applied.cancel(false);
        }
    }

    static List<Outcome> awaitSuccess(CompletableFuture<List<Outcome>> applied) {
        List<Outcome> outcomes = Futures.await(applied, PATIENCE, SILENCE);
        for (Outcome outcome : outcomes) {
            if (!outcome.getCode().isEmpty()) {
                throw new RefusedException(RefusedException.Code.valueOf(outcome.getCode()), outcome.getMessage());
            }
        }
        return outcomes;
    }

    /** The receipt covers the command once Kafka has it. */
    Future<RecordMetadata> send(Producer<byte[], byte[]> through, Command command, Receipt receipt) {
        List<Integer> destinations = layout.destinations(command);
        return through.send(
                new ProducerRecord<>(layout.topics().control(), 0, null, Format.COMMAND.write(command)),
                (where, failure) -> {
                    if (failure == null) {
                        Position position = layout.position(where.topic(), where.partition(), where.offset());
                        destinations.forEach(destination -> receipt.add(destination, position));
                    }
                });
    }

    void awaitServed(Receipt receipt) {
        Futures.await(waits.untilServed(receipt.marks()), PATIENCE, SILENCE);
    }
}
