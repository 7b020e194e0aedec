package io.gramline.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
    static Stream<String> commands() {
        return namesUnder(new CommandLine(new Gramline()));
    }

    private static Stream<String> namesUnder(CommandLine command) {
        return Stream.concat(
                Stream.of(command.getCommandSpec().qualifiedName()),
                command.getSubcommands().values().stream().flatMap(HelpTest::namesUnder));
    }

    private static String[] arguments(String line) {
        return Arrays.stream(line.strip().split(" "))
                .skip(1)
                .takeWhile(word -> !word.equals(">"))
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpEndsWithExamplesThatParse(String command) {
        String help = Call.of(String.join(" ", arguments(command + " --help")))
                .succeeds()
                .out();
        List<String> examples = help.lines()
                .dropWhile(line -> !line.equals("Examples:"))
                .skip(1)
                .toList();

        assertThat(examples).isNotEmpty().allSatisfy(example -> {
            assertThat(example).startsWith("  " + command);
            assertThat(new CommandLine(new Gramline())
                            .setCaseInsensitiveEnumValuesAllowed(true)
                            .parseArgs(arguments(example))
                            .unmatched())
                    .isEmpty();
        });
    }
}
