package io.gramline.server.table;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.gramline.v1.Interval;
import io.gramline.v1.Prediction;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes predictions as CSV, a line for each row. The first prediction decides which columns there are. */
public final class PredictionWriter implements AutoCloseable {
    /** What a spreadsheet would run as a formula. */
    private static final Pattern FORMULA = Pattern.compile("[=+@\t\r-].+", Pattern.DOTALL);

    private final CsvWriter csv;
    private final List<String> targets;
    private final List<String> classes;
    private int width;
    private long emptyRowsBeforeHeader;

    /**
     * Starts the output.
     *
     * @param targets names the second and later outputs
     * @param classes those whose probability gets a column
     */
    public PredictionWriter(Writer out, List<String> targets, List<String> classes) {
        // An empty line would be skipped by most readers, and the rows would fall out of step.
        this.csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(out);
        this.targets = targets;
        this.classes = classes;
    }

    /** Writes one row: empty cells if it has no prediction. */
    public void write(@Nullable Prediction prediction) {
        if (prediction != null) {
            writeHeader(prediction);
            csv.writeRecord(cells(prediction));
        } else if (width > 0) {
            csv.writeRecord(Collections.nCopies(width, ""));
        } else {
            emptyRowsBeforeHeader++;
        }
    }

    private void writeHeader(Prediction first) {
        if (width > 0) {
            return;
        }
        List<String> header = new ArrayList<>(List.of("prediction"));
        if (first.hasLabel()) {
            header.add("probability");
            classes.forEach(name -> header.add("probability_" + name));
        }
        for (int output = 1; output < first.getValuesCount(); output++) {
            header.add("prediction" + suffix(output));
        }
        for (int output = 0; output < first.getIntervalsCount(); output++) {
            header.addAll(List.of("std_dev" + suffix(output), "lower" + suffix(output), "upper" + suffix(output)));
        }
        csv.writeRecord(header);
        width = header.size();
        for (; emptyRowsBeforeHeader > 0; emptyRowsBeforeHeader--) {
            write(null);
        }
    }

    private String suffix(int output) {
        if (output == 0) {
            return "";
        }
        return "_" + (output < targets.size() ? targets.get(output) : Integer.toString(output + 1));
    }

    private List<String> cells(Prediction prediction) {
        List<String> cells = new ArrayList<>(width);
        if (prediction.hasLabel()) {
            cells.add(asText(prediction.getLabel()));
        }
        cells.add(Double.toString(prediction.getValue()));
        classes.forEach(name -> cells.add(Double.toString(prediction.getProbabilitiesOrDefault(name, 0))));
        for (int output = 1; output < prediction.getValuesCount(); output++) {
            cells.add(Double.toString(prediction.getValues(output)));
        }
        for (Interval interval : prediction.getIntervalsList()) {
            cells.add(Double.toString(interval.getStdDev()));
            cells.add(Double.toString(interval.getLower()));
            cells.add(Double.toString(interval.getUpper()));
        }
        return cells;
    }

    private static String asText(String label) {
        return FORMULA.matcher(label).matches() && Double.isNaN(DecimalMark.POINT.parsePlain(label))
                ? "'" + label
                : label;
    }

    public void flush() throws IOException {
        csv.flush();
    }

    /** Ends the output, and leaves the writer open. */
    @Override
    public void close() throws IOException {
        writeHeader(Prediction.getDefaultInstance());
        flush();
    }
}
