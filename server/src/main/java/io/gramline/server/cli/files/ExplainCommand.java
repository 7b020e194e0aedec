package io.gramline.server.cli.files;

import com.google.protobuf.Value;
import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.http.ApiJson;
import io.gramline.server.table.FileRow;
import io.gramline.server.table.RowReader;
import io.gramline.v1.Contribution;
import io.gramline.v1.ExplainRequest;
import io.gramline.v1.ExplainResponse;
import io.gramline.v1.Explanation;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.Prediction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "explain",
        description = "Show the support points that contribute most to each row's prediction.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"%nExamples:", "  gramline explain tomorrow.csv --model demand --top 3"})
public final class ExplainCommand extends ModelQuery {
    @Option(names = "--top", paramLabel = "N", description = "Support points for each row. Default: ${DEFAULT-VALUE}.")
    int top = 5;

    @Option(names = "--output", paramLabel = "N", description = "Which of several outputs, from 0. Default: 0.")
    int output;

    @Option(names = "--json", description = "Print the API's JSON, a line for each row.")
    boolean json;

    @Override
    void ask(Client client, ModelInfo info, Input input, RowReader rows) {
        require(top > 0, "--top takes 1 or more");
        long explained = 0;
        for (FileRow row = rows.next(); row != null; row = rows.next()) {
            if (row instanceof FileRow.Usable usable) {
                ExplainResponse response = client.predictions()
                        .explain(ExplainRequest.newBuilder()
                                .setModel(model)
                                .setKey(keyOf(usable))
                                .addRows(toMessage(usable))
                                .setTop(top)
                                .setOutput(output)
                                .build());
                if (json) {
                    out().println(ApiJson.compact(response));
                } else {
                    print(row.line(), response.getExplanations(0), rows.layout().features());
                }
                explained++;
            } else if (row instanceof FileRow.Rejected rejected) {
                input.reject(row.line(), rejected.reason());
                if (json) {
                    out().println("{}");
                }
            }
        }
        input.requireAnyUsed(explained);
    }

    private void print(long line, Explanation explanation, List<String> fileOrder) {
        out().println("Line " + line + ": " + Terminal.plain(describe(explanation.getPrediction())));
        Set<String> features = new LinkedHashSet<>(fileOrder);
        explanation
                .getContributionsList()
                .forEach(point -> features.addAll(point.getFeaturesMap().keySet()));
        List<String> header = new ArrayList<>(List.of("", "contribution", "alpha", "kernel", "label"));
        header.addAll(features);
        List<List<String>> table = new ArrayList<>(List.of(header));
        for (Contribution point : explanation.getContributionsList()) {
            List<String> cells = new ArrayList<>(List.of(
                    "  point " + table.size(),
                    Terminal.number(point.getContribution()),
                    Terminal.number(point.getAlpha()),
                    Terminal.number(point.getKernel()),
                    describe(point.getLabel())));
            features.forEach(name -> cells.add(describe(point.getFeaturesOrDefault(name, Value.getDefaultInstance()))));
            table.add(cells);
        }
        table.add(List.of("  the others", Terminal.number(explanation.getRemainder())));
        table.add(List.of("  offset", Terminal.number(explanation.getOffset())));
        Terminal.table(out(), table);
        out().println();
    }

    private String describe(Prediction prediction) {
        if (prediction.hasLabel()) {
            return prediction.getLabel() + ", with probability " + Terminal.percent(prediction.getValue());
        }
        return Terminal.number(prediction.getValuesCount() > 0 ? prediction.getValues(output) : prediction.getValue());
    }

    private static String describe(Value value) {
        return switch (value.getKindCase()) {
            case NUMBER_VALUE -> Terminal.number(value.getNumberValue());
            case STRING_VALUE -> value.getStringValue();
            case BOOL_VALUE -> Boolean.toString(value.getBoolValue());
            case LIST_VALUE ->
                value.getListValue().getValuesList().stream()
                        .map(ExplainCommand::describe)
                        .collect(Collectors.joining(" "));
            default -> "-";
        };
    }
}
