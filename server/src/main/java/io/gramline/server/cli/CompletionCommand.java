package io.gramline.server.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a script that completes commands and options in bash.",
        footer = {"%nExamples:", "  gramline completion > ~/.gramline.bash && source ~/.gramline.bash"})
final class CompletionCommand extends Subcommand {
    @Override
    void run() {
        out().print(AutoComplete.bash("gramline", spec.root().commandLine()));
    }
}
