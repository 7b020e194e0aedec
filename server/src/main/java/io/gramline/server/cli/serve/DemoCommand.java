package io.gramline.server.cli.serve;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.gramline.server.GramlineServer;
import io.gramline.server.ServerOptions;
import io.gramline.server.api.Caller;
import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.terminal.Subcommand;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.CreateModelRequest;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.Prediction;
import io.gramline.v1.Sample;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        description = "Serve, and learn two generated streams: a regression that drifts, and a classification.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            ServeOptions.ENVIRONMENT,
            "%nExamples:",
            "  gramline demo",
            "  gramline demo --http-port 0 --grpc-port 0 --kafka-port 0"
        })
public final class DemoCommand extends Subcommand {
    private static final int FIRST_BATCH = 10;
    private static final int LARGEST_BATCH = 250;
    private static final int PAUSE_MILLIS = 500;
    private static final int MOST_BETWEEN_REPORTS = 5_000;
    private static final int TEST_ROWS = 500;

    /** Few, so that the boundary forms slowly enough to be watched. */
    private static final int SPIRAL_BATCH = 3;

    private final DemoDemand demand = new DemoDemand();
    private final DemoSpirals spirals = new DemoSpirals();
    private volatile boolean stopping;

    @Mixin
    ServeOptions options = new ServeOptions();

    @Override
    protected void run() throws Exception {
        require(options.role == ServerOptions.Role.ALL, "the demo learns and predicts, so its --role is all");
        try (AtExit atExit = new AtExit()) {
            Path dataDir = options.dataDir == null
                    ? atExit.open(TemporaryFolder::create).path()
                    : options.dataDir;
            Running server = atExit.open(() -> options.start(dataDir));

            atExit.<AutoCloseable>open(() -> () -> stopping = true);
            try {
                createModel(server.server(), DemoDemand.MODEL, "demand");
                createModel(server.server(), DemoSpirals.MODEL, "arm");
                learn(server.server(), draw(demand::draw, 0, FIRST_BATCH), draw(spirals::draw, 0, FIRST_BATCH));
                invite(server);
                keepLearning(server.server());
            } catch (StatusRuntimeException e) {
                if (!stopping) {
                    throw e;
                }
            }
        }
    }

    private static void createModel(GramlineServer server, String model, String target) throws InterruptedException {
        try {
            Client.await(server.models()
                    .createModel(CreateModelRequest.newBuilder()
                            .setModel(model)
                            .setSettings(ModelSettings.newBuilder().addTargets(target))
                            .build()));
        } catch (StatusRuntimeException e) {
            if (!Client.is(e, Status.Code.ALREADY_EXISTS)) {
                throw e;
            }
        }
    }

    private void invite(Running server) {
        String request = "'{\"model\":\"" + DemoDemand.MODEL + "\",\"rows\":[" + DemoDemand.EXAMPLE_ROW + "]}'";
        server.announce(out());
        out().println();
        out().println("Watch the models learn on the dashboard: " + server.httpUrl() + "/");
        out().println();
        out().println(server.isOpen() ? "Try, in another terminal:" : "Try, with your token and TLS options added:");
        out().println("  curl -d " + request + " " + server.httpUrl() + "/v1/predict");
        out().println("  grpcurl -plaintext -d " + request + " " + server.grpcAddress()
                + " gramline.v1.PredictionService/Predict");
        out().println();
        out().println("The error of '" + DemoDemand.MODEL + "' on " + TEST_ROWS + " new rows; noise alone gives "
                + Terminal.number(DemoDemand.NOISE) + ".");
        out().println("   samples    RMSE");
    }

    private void keepLearning(GramlineServer server) throws InterruptedException {
        long nextReport = 0;
        for (long learnt = FIRST_BATCH, points = FIRST_BATCH; !stopping; points += SPIRAL_BATCH) {
            if (learnt >= nextReport) {
                double error = error(server, learnt);
                out().printf(Locale.ROOT, "%,10d  %6.2f  %s%n", learnt, error, "#".repeat((int) Math.min(60, error)));
                nextReport = learnt + Math.min(learnt, MOST_BETWEEN_REPORTS);
            }
            Thread.sleep(PAUSE_MILLIS);
            int batch = (int) Math.min(Math.min(learnt, LARGEST_BATCH), nextReport - learnt);
            List<Sample> sales = draw(demand::draw, learnt, batch), arms = draw(spirals::draw, points, SPIRAL_BATCH);
            // As an application would, it asks before it knows the labels.
            predict(server, sales);
            predict(server, arms);
            learn(server, sales, arms);
            learnt += batch;
        }
    }

    private static List<Sample> draw(LongFunction<Sample> world, long learnt, int count) {
        return Stream.generate(() -> world.apply(learnt)).limit(count).toList();
    }

    private static List<Prediction> predict(GramlineServer server, List<Sample> samples) {
        PredictRequest.Builder request =
                PredictRequest.newBuilder().setModel(samples.get(0).getModel());
        samples.forEach(sample -> request.addRowsBuilder().putAllFeatures(sample.getFeaturesMap()));
        return server.predictions().predict(request.build(), Caller.trusted()).getPredictionsList();
    }

    private static void learn(GramlineServer server, List<Sample> sales, List<Sample> arms)
            throws InterruptedException {
        LearnRequest samples = LearnRequest.newBuilder()
                .addAllSamples(sales)
                .addAllSamples(arms)
                .build();
        String receipt =
                Client.await(server.learning().learn(samples, Caller.trusted())).getReceipt();
        Client.await(server.learning()
                .awaitLearned(
                        AwaitLearnedRequest.newBuilder().setReceipt(receipt).build()));
    }

    private double error(GramlineServer server, long learnt) {
        List<Sample> samples = draw(demand::draw, learnt, TEST_ROWS);
        List<Prediction> predictions = predict(server, samples);
        double squares = 0;
        for (int i = 0; i < TEST_ROWS; i++) {
            squares += Math.pow(
                    predictions.get(i).getValue() - samples.get(i).getLabel().getNumberValue(), 2);
        }
        return Math.sqrt(squares / TEST_ROWS);
    }

    private record TemporaryFolder(Path path) implements AutoCloseable {
        static TemporaryFolder create() throws IOException {
            return new TemporaryFolder(Files.createTempDirectory("gramline-demo"));
        }

        @Override
        public void close() throws IOException {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
