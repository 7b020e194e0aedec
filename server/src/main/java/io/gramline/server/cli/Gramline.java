package io.gramline.server.cli;

import io.gramline.core.sample.InvalidInputException;
import io.gramline.server.Release;
import io.gramline.server.StartupException;
import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.files.CompareCommand;
import io.gramline.server.cli.files.EvaluateCommand;
import io.gramline.server.cli.files.ExplainCommand;
import io.gramline.server.cli.files.FeedCommand;
import io.gramline.server.cli.files.PredictCommand;
import io.gramline.server.cli.models.DeadLettersCommand;
import io.gramline.server.cli.models.ModelsCommand;
import io.gramline.server.cli.serve.DemoCommand;
import io.gramline.server.cli.serve.ServeCommand;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.cli.terminal.StandardStreams;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.table.TableException;
import io.grpc.StatusRuntimeException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. It exits with 0 on success, 2 on a wrong call and 1 on any other failure. */
@Command(
        name = "gramline",
        description = "Learns from a stream of samples, and predicts from what it has learnt so far.",
        versionProvider = Gramline.Version.class,
        subcommands = {
            DemoCommand.class,
            ServeCommand.class,
            FeedCommand.class,
            PredictCommand.class,
            EvaluateCommand.class,
            ExplainCommand.class,
            CompareCommand.class,
            ModelsCommand.class,
            DeadLettersCommand.class,
            CompletionCommand.class
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  gramline demo",
            "  gramline evaluate sales.csv --target units",
            "  gramline serve",
            "  gramline feed sales.csv --model demand --target units",
            "  gramline predict tomorrow.csv --model demand --interval 0.9"
        })
public final class Gramline {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    /** gRPC has a log of its own, with a stack trace for each bad message or handshake. Held, or it forgets its level. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    public static void main(String[] args) throws ReflectiveOperationException {
        GRPC_LOG.setLevel(Level.SEVERE);
        System.exit(run(StandardStreams.output(), StandardStreams.error(), args));
    }

    static int run(PrintWriter out, PrintWriter err, String... args) {
        return new CommandLine(new Gramline())
                .setOut(out)
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(26)
                .setParameterExceptionHandler(Gramline::wrongCall)
                .setExecutionExceptionHandler(Gramline::failure)
                .execute(args);
    }

    private static int wrongCall(ParameterException wrong, String[] args) {
        CommandLine command = wrong.getCommandLine();
        if (command.getSubcommands().isEmpty() || wrong instanceof UnmatchedArgumentException) {
            Terminal.note(command.getErr(), Objects.toString(wrong.getMessage()));
            UnmatchedArgumentException.printSuggestions(wrong, command.getErr());
            command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        } else {
            command.usage(command.getErr());
        }
        return ExitCode.USAGE;
    }

    private static int failure(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (failure instanceof StandardStreams.ReaderGone) {
            return ExitCode.SOFTWARE;
        }
        String message;
        if (failure instanceof StatusRuntimeException refusal) {
            message = Client.describe(refusal);
        } else if (failure instanceof CommandException
                || failure instanceof TableException
                || failure instanceof InvalidInputException
                || failure instanceof StartupException
                || failure instanceof UncheckedIOException) {
            message = Objects.toString(failure.getMessage());
        } else {
            throw failure;
        }
        Terminal.note(command.getErr(), message);
        return ExitCode.SOFTWARE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"gramline " + Release.version()};
        }
    }
}
