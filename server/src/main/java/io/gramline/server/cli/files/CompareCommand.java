package io.gramline.server.cli.files;

import io.gramline.core.sample.Limits;
import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.http.ApiJson;
import io.gramline.server.table.FileRow;
import io.gramline.server.table.RowReader;
import io.gramline.v1.CompareRequest;
import io.gramline.v1.CompareResponse;
import io.gramline.v1.Comparison;
import io.gramline.v1.MatrixRow;
import io.gramline.v1.ModelInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "compare",
        description = "Show the Gram matrix, distances and angles of a file's rows under a model's kernel.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"%nExamples:", "  gramline compare tomorrow.csv --model demand"})
public final class CompareCommand extends ModelQuery {

    @Option(names = "--json", description = "Print the API's JSON.")
    boolean json;

    @Override
    void ask(Client client, ModelInfo info, Input input, RowReader rows) {
        CompareRequest.Builder request = CompareRequest.newBuilder().setModel(model);
        List<String> lines = new ArrayList<>();
        for (FileRow row = rows.next(); row != null; row = rows.next()) {
            if (row instanceof FileRow.Rejected rejected) {
                throw new CommandException("line " + row.line() + " is rejected: " + rejected.reason());
            }
            FileRow.Usable usable = (FileRow.Usable) row;
            if (lines.size() == Limits.COMPARED_ROWS) {
                throw new CommandException(
                        "at most " + Limits.COMPARED_ROWS + " rows can be compared; pick some, as with head");
            }
            if (!lines.isEmpty() && !keyOf(usable).equals(request.getKey())) {
                throw new CommandException("line " + row.line()
                        + " has another key, and each key has its own kernel; pick one with --key");
            }
            request.setKey(keyOf(usable)).addRows(toMessage(usable));
            lines.add("line " + row.line());
        }
        CompareResponse response = client.predictions().compare(request.build());
        if (json) {
            out().println(ApiJson.indented(response));
            return;
        }
        Comparison comparison = response.getComparison();
        print("Gram matrix", lines, comparison.getGramList());
        print("Distance", lines, comparison.getDistancesList());
        print("Angle (degrees)", lines, comparison.getAnglesList());
        out().println("The smallest eigenvalue is " + Terminal.number(comparison.getSmallestEigenvalue())
                + ": the Gram matrix is " + (comparison.getPositiveSemiDefinite() ? "" : "not ")
                + "positive semi-definite.");
    }

    private void print(String title, List<String> lines, List<MatrixRow> matrix) {
        List<List<String>> table = new ArrayList<>();
        table.add(Stream.concat(Stream.of(title), lines.stream()).toList());
        for (int row = 0; row < matrix.size(); row++) {
            table.add(Stream.concat(
                            Stream.of(lines.get(row)),
                            matrix.get(row).getValuesList().stream().map(Terminal::number))
                    .toList());
        }
        Terminal.table(out(), table);
        out().println();
    }
}
