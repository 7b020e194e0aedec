package io.gramline.server.cli;

import io.gramline.server.cli.terminal.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a script that completes commands and options in bash.",
        footer = {"%nExamples:", "  gramline completion > ~/.gramline.bash && source ~/.gramline.bash"})
final class CompletionCommand extends Subcommand {
    @Override
    protected void run() {
        // The script loses count of arguments after an option's value, so bash is left its fallback to file names.
        out().print(AutoComplete.bash("gramline", spec.root().commandLine())
                .replace("compopt +o default", "compopt -o default"));
    }
}
