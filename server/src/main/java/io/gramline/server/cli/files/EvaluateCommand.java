package io.gramline.server.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gramline.core.codec.PredictionCodec;
import io.gramline.core.codec.ReportCodec;
import io.gramline.core.codec.SampleCodec;
import io.gramline.core.codec.SettingsCodec;
import io.gramline.core.learner.Evaluation;
import io.gramline.core.linalg.Routines;
import io.gramline.core.model.Prediction;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Sample;
import io.gramline.core.settings.Settings;
import io.gramline.server.cli.models.ModelReport;
import io.gramline.server.cli.models.SettingsOptions;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.cli.terminal.Progress;
import io.gramline.server.cli.terminal.StandardStreams;
import io.gramline.server.cli.terminal.Subcommand;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.table.FileRow;
import io.gramline.server.table.Layout;
import io.gramline.server.table.PredictionWriter;
import io.gramline.server.table.RowReader;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.Scores;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "evaluate",
        description = "Measure accuracy on a file, with no server: each row is predicted from earlier rows alone.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExamples:",
            "  gramline evaluate sales.csv",
            "  gramline evaluate sales.csv --target units --skip 100 --json"
        })
public final class EvaluateCommand extends Subcommand {
    @Option(names = "--skip", paramLabel = "N", description = "Rows at the start that are learnt but not scored.")
    long skip;

    @Option(
            names = "--label-delay",
            paramLabel = "N",
            description = "Learn each label only after N more rows of its key.")
    int labelDelay;

    @Option(names = "--predictions", paramLabel = "OUT", description = "Write each row's prediction to this CSV file.")
    @Nullable
    Path predictions;

    @Option(names = "--interval", description = "Add the standard deviation and the 90%% interval to that file.")
    boolean interval;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Mixin
    FileOptions file = new FileOptions();

    @Mixin
    SettingsOptions settings = new SettingsOptions();

    @Override
    protected void run() throws IOException {
        require(skip >= 0 && labelDelay >= 0, "--skip and --label-delay take 0 or more");
        require(
                predictions == null || !StandardStreams.isNamedBy(predictions),
                "--predictions takes a file, since the scores go to standard output");
        ModelSettings given = settings.checked();
        try (Input input = new Input(file, err(), false)) {
            RowReader rows = input.forLearning(Layout.of(given), file.choices(settings.targets, settings.categorical));
            Settings declared = SettingsCodec.toSettings(rows.layout().declareIn(given));
            Terminal.note(err(), Routines.describe());
            long started = System.nanoTime();
            Evaluation.Result result = predictions == null
                    ? evaluate(input, rows, declared, prediction -> {})
                    : evaluateInto(predictions, input, rows, declared);
            double seconds = (System.nanoTime() - started) / 1e9;
            input.requireAnyUsed(result.rows());
            if (result.rows() <= skip) {
                throw new CommandException(
                        "--skip " + skip + " leaves none of the " + Terminal.count(result.rows(), "row") + " to score");
            }
            print(result, input.rejected(), Math.round(result.rows() / seconds));
        }
    }

    private Evaluation.Result evaluateInto(Path path, Input input, RowReader rows, Settings declared) {
        try {
            boolean overwritesInput =
                    Files.exists(path) && !StandardStreams.isNamedBy(file.path) && Files.isSameFile(path, file.path);
            require(!overwritesInput, "--predictions names the file that is being read");
            try (Writer text = new OutputStreamWriter(
                            StandardStreams.loud(Files.newOutputStream(path), path.toString()), UTF_8);
                    PredictionWriter output =
                            new PredictionWriter(text, rows.layout().targets(), List.of())) {
                return evaluate(input, rows, declared, made -> output.write(toMessage(made)));
            }
        } catch (IOException e) {
            throw CommandException.cannot("write " + path, e);
        }
    }

    private io.gramline.v1.@Nullable Prediction toMessage(Prediction made) {
        if (!made.isKnown()) {
            return null;
        }
        io.gramline.v1.Prediction message = PredictionCodec.toMessage(made);
        return interval ? message : message.toBuilder().clearIntervals().build();
    }

    private Evaluation.Result evaluate(Input input, RowReader rows, Settings declared, Consumer<Prediction> output) {
        KeyedEvaluation evaluation = new KeyedEvaluation(declared, skip, labelDelay, output);
        try (Progress progress = input.progress("Evaluating")) {
            for (FileRow row = rows.next(); row != null; row = rows.next()) {
                String refusal = add(evaluation, row);
                if (refusal != null) {
                    input.reject(row.line(), refusal);
                    evaluation.addGap();
                }
                progress.reached(input.bytesRead());
            }
            return evaluation.finish();
        }
    }

    /** Returns why the row is rejected, or null. */
    private static @Nullable String add(KeyedEvaluation evaluation, FileRow row) {
        if (row instanceof FileRow.Rejected rejected) {
            return rejected.reason();
        }
        FileRow.Usable usable = (FileRow.Usable) row;
        try {
            evaluation.add(usable.key(), new Sample(usable.toRow(), SampleCodec.toLabel(usable.label())));
            return null;
        } catch (InvalidInputException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private void print(Evaluation.Result result, long rejected, long rowsPerSecond) {
        Scores scores = ReportCodec.toMessage(result.scores());
        if (json) {
            ObjectNode object = JsonNodeFactory.instance
                    .objectNode()
                    .put("rows", result.rows())
                    .put("rejected", rejected)
                    .put("supportPoints", result.supportPoints())
                    .put("rowsPerSecond", rowsPerSecond);
            scores.getAllFields().forEach((metric, value) -> object.put(metric.getJsonName(), (Double) value));
            out().println(object);
            return;
        }
        List<List<String>> table = new ArrayList<>();
        scores.getAllFields()
                .keySet()
                .forEach(metric ->
                        table.add(List.of(ModelReport.metricName(metric), ModelReport.metricValue(scores, metric))));
        table.add(List.of("rows", Terminal.count(result.rows())));
        table.add(List.of("rejected", Terminal.count(rejected)));
        table.add(List.of("support points", Terminal.count(result.supportPoints())));
        table.add(List.of("rows a second", Terminal.count(rowsPerSecond)));
        Terminal.table(out(), table);
    }
}
