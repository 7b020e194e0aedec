package io.gramline.server.cli.files;

import io.gramline.server.table.ColumnChoices;
import io.gramline.server.table.DateOrder;
import io.gramline.server.table.DecimalMark;
import io.gramline.server.table.ReadOptions;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The file that a command reads, and how it is written. */
final class FileOptions {
    @Parameters(paramLabel = "FILE", description = "CSV, TSV or JSON Lines; - is standard input.")
    Path path = Path.of("-");

    @Option(
            names = "--key-column",
            paramLabel = "COLUMN",
            description = "Each value of this column has a learner of its own.")
    @Nullable
    String keyColumn;

    @Option(names = "--ignore", paramLabel = "COLUMN", description = "Leave this column out. May be repeated.")
    List<String> ignored = new ArrayList<>();

    @Option(names = "--encoding", paramLabel = "NAME", description = "Such as windows-1252. Default: UTF-8.")
    Charset encoding = StandardCharsets.UTF_8;

    @Option(
            names = "--separator",
            paramLabel = "CHAR",
            converter = SeparatorName.class,
            description = "Between cells; 'tab' for a tab. Default: found in the file.")
    @Nullable
    Character separator;

    @Option(
            names = "--header-line",
            paramLabel = "N",
            description = "The line with the column names; 0 if there is none. Default: found in the file.")
    @Nullable
    Integer headerLine;

    @Option(
            names = "--decimal",
            paramLabel = "point|comma",
            description = "The decimal mark, where the file leaves it open.")
    @Nullable
    DecimalMark decimal;

    @Option(
            names = "--date-order",
            paramLabel = "dmy|mdy",
            description = "Day or month first, where the file leaves it open.")
    @Nullable
    DateOrder dateOrder;

    ReadOptions reading() {
        return new ReadOptions(encoding, separator, headerLine, decimal, dateOrder);
    }

    ColumnChoices choices(List<String> targets, List<String> categorical) {
        return new ColumnChoices(targets, keyColumn, ignored, categorical);
    }

    static final class SeparatorName implements ITypeConverter<Character> {
        @Override
        public Character convert(String name) {
            String separator = name.equalsIgnoreCase("tab") || name.equals("\\t") ? "\t" : name;
            if (!separator.matches("[^\"#\r\n]") || separator.length() > 1) {
                throw new TypeConversionException("expected 'tab' or one character, other than \" and #");
            }
            return separator.charAt(0);
        }
    }
}
