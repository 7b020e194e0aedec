package io.gramline.server.cli.models;

import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.v1.ListVersionsRequest;
import io.gramline.v1.ListVersionsResponse;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.PinVersionRequest;
import io.gramline.v1.RollBackRequest;
import io.gramline.v1.UnpinVersionRequest;
import io.gramline.v1.VersionInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands on a model's history. */
final class VersionCommands {
    private static final String VERSION_HELP = "One that 'models versions' lists.";

    private VersionCommands() {}

    @Command(
            name = "versions",
            description = "List the versions that are kept, newest first.",
            footer = {"%nExamples:", "  gramline models versions demand"})
    static final class Versions extends ModelCommand.Keyed {
        @Override
        protected void run(Client client) {
            ListVersionsResponse response = client.models()
                    .listVersions(ListVersionsRequest.newBuilder()
                            .setModel(model)
                            .setKey(key)
                            .build());
            List<List<String>> rows =
                    new ArrayList<>(List.of(List.of("version", "time", "samples", "recent error", "")));
            for (VersionInfo version : response.getVersionsList()) {
                rows.add(List.of(
                        Long.toString(version.getVersion()),
                        Instant.ofEpochSecond(version.getTime().getSeconds()).toString(),
                        Terminal.count(version.getSamplesLearned()),
                        ModelReport.error(version.getRecent()),
                        version.getPinned() ? "pinned" : version.getServed() ? "served" : ""));
            }
            answer(response, () -> Terminal.table(out(), rows));
        }
    }

    @Command(
            name = "pin",
            description = "Serve an older version, while learning goes on.",
            footer = {"%nExamples:", "  gramline models pin demand 1"})
    static final class Pin extends ModelCommand.Keyed {
        @Parameters(index = "1", paramLabel = "VERSION", description = VERSION_HELP)
        long version;

        @Override
        protected void run(Client client) {
            ModelInfo info = client.models()
                    .pinVersion(PinVersionRequest.newBuilder()
                            .setModel(model)
                            .setKey(key)
                            .setVersion(version)
                            .build());
            answer(info, "Pinned " + subject() + " to version " + info.getVersion() + ".");
        }
    }

    @Command(
            name = "unpin",
            description = "Serve the newest version again.",
            footer = {"%nExamples:", "  gramline models unpin demand"})
    static final class Unpin extends ModelCommand.Keyed {
        @Override
        protected void run(Client client) {
            ModelInfo info = client.models()
                    .unpinVersion(UnpinVersionRequest.newBuilder()
                            .setModel(model)
                            .setKey(key)
                            .build());
            answer(info, "Unpinned " + subject() + "; version " + info.getVersion() + " is served.");
        }
    }

    @Command(
            name = "rollback",
            description = "Forget all that was learnt after a version, and learn on from there.",
            footer = {"%nExamples:", "  gramline models rollback demand 1"})
    static final class RollBack extends ModelCommand.Keyed {
        @Parameters(index = "1", paramLabel = "VERSION", description = VERSION_HELP)
        long version;

        @Override
        protected void run(Client client) {
            ModelInfo info = client.models()
                    .rollBack(RollBackRequest.newBuilder()
                            .setModel(model)
                            .setKey(key)
                            .setVersion(version)
                            .build());
            answer(
                    info,
                    "Rolled " + subject() + " back to version " + version + ", now version " + info.getVersion() + ".");
        }
    }
}
