package io.gramline.server.cli.files;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.terminal.Progress;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.table.FileRow;
import io.gramline.server.table.PredictionWriter;
import io.gramline.server.table.RowReader;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.Prediction;
import io.gramline.v1.Row;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.Stack;
import java.util.TreeSet;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
        name = "predict",
        description = "Print CSV with a prediction for each row of a file.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nA rejected row gets empty cells, so the output stays in step with the input.",
            "%nExamples:",
            "  gramline predict tomorrow.csv --model demand",
            "  gramline predict tomorrow.csv --model demand --interval 0.95 > forecast.csv"
        })
public final class PredictCommand extends ModelQuery {
    /** Each key takes a call of its own. */
    private static final int CALLS_IN_FLIGHT = 64;

    @Option(
            names = "--interval",
            paramLabel = "LEVEL",
            arity = "0..1",
            preprocessor = DefaultLevel.class,
            description =
                    "Add the standard deviation, and the interval that holds this share of labels (0.9 if none is given).")
    @Nullable
    Double interval;

    @Option(names = "--probabilities", description = "Add the probability of every class.")
    boolean probabilities;

    private long answered;

    /** In {@code --interval sales.csv}, the file is not the level. */
    static final class DefaultLevel implements IParameterPreprocessor {
        @Override
        public boolean preprocess(Stack<String> args, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (!"=".equals(info.get("separator"))
                    && (args.isEmpty() || !args.peek().matches("[\\d.,]+%?"))) {
                args.push("0.9");
            }
            return false;
        }
    }

    /** A row on its way from the file to the output. */
    private static final class Question {
        private final long line;
        private Row row = Row.getDefaultInstance();
        private @Nullable Prediction answer;
        private String refusal = "";

        Question(long line) {
            this.line = line;
        }
    }

    private record Call(String key, List<Question> questions, Future<PredictResponse> reply) {}

    @Override
    void ask(Client client, ModelInfo info, Input input, RowReader rows) throws Exception {
        require(
                interval == null || (interval > 0 && interval < 1),
                "--interval takes a share between 0 and 1, such as 0.9");
        require(!probabilities || rows.layout().isClassification(), "--probabilities needs a classifier");
        require(
                interval == null || !rows.layout().isClassification(),
                "a classifier has no --interval; try --probabilities");
        try (PredictionWriter output = new PredictionWriter(out(), rows.layout().targets(), classes(client, info));
                Progress progress = input.progress("Predicting")) {
            for (List<Question> batch = nextBatch(client, input, rows);
                    !batch.isEmpty();
                    batch = nextBatch(client, input, rows)) {
                progress.erase();
                for (Question question : batch) {
                    if (question.answer == null) {
                        input.reject(question.line, question.refusal);
                    }
                    output.write(question.answer);
                }
                output.flush();
                progress.reached(input.bytesRead());
            }
        }
        input.requireAnyUsed(answered);
        if (input.rejected() > 0) {
            Terminal.note(err(), "no prediction for " + Terminal.count(input.rejected(), "row"));
        }
    }

    private List<String> classes(Client client, ModelInfo info) {
        Set<String> classes = new TreeSet<>();
        if (probabilities) {
            classes.addAll(info.getClassesList());
            client.forEachKey(model, keyed -> classes.addAll(keyed.getClassesList()));
        }
        return List.copyOf(classes);
    }

    private List<Question> nextBatch(Client client, Input input, RowReader rows) throws InterruptedException {
        long began = System.nanoTime();
        List<Question> batch = new ArrayList<>();
        Map<String, List<Question>> byKey = new LinkedHashMap<>();
        for (int bytes = 0; batch.size() < Sender.BATCH_ROWS && bytes < Client.BATCH_BYTES; ) {
            FileRow row = !batch.isEmpty() && input.pauses(began) ? null : rows.next();
            if (row == null) {
                break;
            }
            Question question = new Question(row.line());
            batch.add(question);
            if (row instanceof FileRow.Usable usable) {
                question.row = toMessage(usable);
                bytes += question.row.getSerializedSize();
                byKey.computeIfAbsent(keyOf(usable), unused -> new ArrayList<>())
                        .add(question);
            } else if (row instanceof FileRow.Rejected rejected) {
                question.refusal = rejected.reason();
            }
        }
        for (List<String> keys : Iterables.partition(byKey.keySet(), CALLS_IN_FLIGHT)) {
            answer(
                    client,
                    keys.stream()
                            .map(rowKey -> start(client, rowKey, Objects.requireNonNull(byKey.get(rowKey))))
                            .toList());
        }
        return batch;
    }

    private Call start(Client client, String rowKey, List<Question> questions) {
        PredictRequest.Builder request =
                PredictRequest.newBuilder().setModel(model).setKey(rowKey);
        if (interval != null) {
            request.setInterval(interval);
        }
        questions.forEach(question -> request.addRows(question.row));
        return new Call(rowKey, questions, client.futurePredictions().predict(request.build()));
    }

    private void answer(Client client, List<Call> calls) throws InterruptedException {
        for (Call call : calls) {
            List<Question> questions = call.questions();
            try {
                List<Prediction> answers = Client.await(call.reply()).getPredictionsList();
                for (int i = 0; i < answers.size(); i++) {
                    questions.get(i).answer = answers.get(i);
                }
                answered += answers.size();
            } catch (StatusRuntimeException e) {
                boolean badRow = Client.is(e, Status.Code.INVALID_ARGUMENT);
                boolean badKey =
                        Client.is(e, Status.Code.NOT_FOUND) && !call.key().equals(key);
                if (badRow && questions.size() > 1) {
                    // One bad row fails its whole call, so halve the call until it stands alone.
                    answer(
                            client,
                            Lists.partition(questions, (questions.size() + 1) / 2).stream()
                                    .map(half -> start(client, call.key(), half))
                                    .toList());
                } else if (badRow || badKey) {
                    questions.forEach(question -> question.refusal = Client.describe(e));
                } else {
                    throw e;
                }
            }
        }
    }
}
