package io.gramline.server.cli.serve;

import io.gramline.server.cli.terminal.Subcommand;
import java.nio.file.Path;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = "Learn from Kafka, and answer over gRPC and HTTP.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            ServeOptions.ENVIRONMENT,
            "%nExamples:",
            "  gramline serve",
            "  gramline serve --bind 0.0.0.0 --tokens-file tokens",
            "  gramline serve --role predict --bootstrap-servers kafka:9092"
        })
public final class ServeCommand extends Subcommand {
    @Mixin
    ServeOptions options = new ServeOptions();

    @Override
    protected void run() throws Exception {
        Path dataDir = Objects.requireNonNullElse(options.dataDir, Path.of("gramline-data"));
        try (AtExit atExit = new AtExit()) {
            Running server = atExit.open(() -> options.start(dataDir));
            server.announce(out());
            server.awaitStop();
        }
    }
}
