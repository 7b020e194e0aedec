package io.gramline.server.cli.models;

import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.client.ClientCommand;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.server.http.ApiJson;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.DeadLetter;
import io.gramline.v1.ListDeadLettersRequest;
import io.gramline.v1.ListDeadLettersResponse;
import io.gramline.v1.ReplayDeadLettersRequest;
import io.gramline.v1.ReplayDeadLettersResponse;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "dead-letters",
        description = "List the records that were not learnt, or send them again.",
        subcommands = {DeadLettersCommand.ListAll.class, DeadLettersCommand.Replay.class},
        footer = {"%nExamples:", "  gramline dead-letters list", "  gramline dead-letters replay --model demand"})
public final class DeadLettersCommand {
    abstract static class Selection extends ClientCommand {
        @Option(names = "--model", paramLabel = "NAME", description = "Only those of this model.")
        String model = "";

        @Option(names = "--json", description = "Print the API's JSON.")
        boolean json;
    }

    @Command(
            name = "list",
            description = "List the dead letters that have not been replayed, oldest first.",
            footer = {"%nExamples:", "  gramline dead-letters list --model demand"})
    static final class ListAll extends Selection {
        private static final int CHARS_SHOWN = 200;

        @Option(names = "--limit", paramLabel = "N", description = "The most to list. Default: ${DEFAULT-VALUE}.")
        int limit = 1_000;

        @Override
        protected void run(Client client) {
            require(limit > 0, "--limit takes 1 or more");
            ListDeadLettersResponse.Builder all = ListDeadLettersResponse.newBuilder();
            do {
                ListDeadLettersResponse page = client.learning()
                        .listDeadLetters(ListDeadLettersRequest.newBuilder()
                                .setModel(model)
                                .setPageSize(Math.min(Client.PAGE_SIZE, limit - all.getDeadLettersCount()))
                                .setPageToken(all.getNextPageToken())
                                .build());
                all.addAllDeadLetters(page.getDeadLettersList()).setNextPageToken(page.getNextPageToken());
            } while (!all.getNextPageToken().isEmpty() && all.getDeadLettersCount() < limit);
            if (json) {
                out().println(ApiJson.indented(all));
            } else if (all.getDeadLettersCount() == 0) {
                out().println("No dead letters.");
            } else {
                all.getDeadLettersList().forEach(this::print);
            }
            if (!all.getNextPageToken().isEmpty()) {
                Terminal.note(err(), "there may be more; raise --limit to see them");
            }
        }

        private void print(DeadLetter letter) {
            String record = letter.hasSample()
                    ? ApiJson.compact(letter.getSample())
                    : letter.getValue().toStringUtf8();
            out().println(Terminal.plain(Instant.ofEpochSecond(letter.getTime().getSeconds()) + "  "
                    + letter.getSourceTopic() + "/" + letter.getSourcePartition() + "@" + letter.getSourceOffset()
                    + "  " + letter.getReason()));
            out().println("  "
                    + Terminal.plain(
                            record.length() > CHARS_SHOWN ? record.substring(0, CHARS_SHOWN) + "..." : record));
        }
    }

    @Command(
            name = "replay",
            description = "Send them again, once the cause is mended. Any that is still bad is listed anew.",
            footer = {"%nExamples:", "  gramline dead-letters replay --model demand"})
    static final class Replay extends Selection {
        @Override
        protected void run(Client client) {
            ReplayDeadLettersResponse response = client.learning()
                    .replayDeadLetters(ReplayDeadLettersRequest.newBuilder()
                            .setModel(model)
                            .build());
            if (response.getReplayed() > 0) {
                client.learning()
                        .awaitLearned(AwaitLearnedRequest.newBuilder()
                                .setReceipt(response.getReceipt())
                                .build());
            }
            out().println(
                            json
                                    ? ApiJson.indented(response)
                                    : "Replayed " + Terminal.count(response.getReplayed(), "dead letter") + ".");
        }
    }
}
