package io.gramline.server.cli;

import static io.gramline.server.cli.LiveServer.LINEAR;
import static io.gramline.server.cli.LiveServer.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Values;
import io.gramline.server.cli.client.Client;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.LearnRequest;
import io.grpc.InsecureChannelCredentials;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelCommandsTest {
    @TempDir
    Path folder;

    private List<Long> predict(String model) throws IOException {
        return call("predict --model " + model, Call.file(folder, "a,b", 2, i -> i + ",1"))
                .rounded("prediction");
    }

    @Test
    void aModelIsCreatedShownChangedAndDeleted() throws IOException {
        call("models create life " + LINEAR).succeeds();
        call("models create life").fails(1, "exists");
        call("feed --model life", Call.plane(folder)).succeeds();
        assertThat(call("models list").succeeds().out()).contains("life");
        assertThat(call("models show life").succeeds().out())
                .containsIgnoringWhitespaces(
                        "samples learned 200", "kernel linear given", "RKHS norm", "relevance", "baseline", "drift");
        assertThat(call("models update life --budget 32 --json")
                        .json()
                        .at("/settings/budget")
                        .asInt())
                .isEqualTo(32);
        assertThat(call("models update life --reset budget --json")
                        .json()
                        .get("settings")
                        .has("budget"))
                .isFalse();
        call("models delete life --key", "").fails(2, "--key is empty");
        call("models delete life").succeeds();
        call("models show life").fails(1, "life");
    }

    @Test
    void aPoisonedModelIsPinnedAndRolledBack() throws IOException {
        call("feed --model poisoned " + LINEAR, Call.plane(folder)).succeeds();
        String good = call("models versions poisoned --json")
                .json()
                .at("/versions/0/version")
                .asText();
        call("feed --model poisoned", Call.file(folder, "a,b,y", 200, i -> i % 2 + ",1,500"))
                .succeeds();
        assertThat(predict("poisoned")).doesNotContain(-1L, 2L);
        call("models pin poisoned", good).succeeds();
        assertThat(predict("poisoned")).containsExactly(-1L, 2L);
        assertThat(call("models versions poisoned").succeeds().out()).contains("pinned");
        call("models unpin poisoned").succeeds();
        assertThat(predict("poisoned")).doesNotContain(-1L, 2L);
        call("models rollback poisoned", good).succeeds();
        assertThat(predict("poisoned")).containsExactly(-1L, 2L);
    }

    @Test
    void aModelMovesAsAFile() throws IOException {
        call("feed --model original " + LINEAR, Call.plane(folder)).succeeds();
        Path file = folder.resolve("model.gramline");
        call("models export original", file).succeeds();
        call("models export nobody", file).fails(1, "nobody");
        call("models import copy", file).succeeds();
        assertThat(predict("copy")).containsExactly(-1L, 2L);
        call("models import junk", Files.writeString(file, "not a model")).fails(1, "gramline: ");
    }

    @Test
    void deadLettersAreListedAndReplayed() {
        // The two widths travel in one call, so only the learner can tell that the second is wrong.
        try (Client client = new Client(LiveServer.grpcAddress(), InsecureChannelCredentials.create(), null)) {
            LearnRequest.Builder request = LearnRequest.newBuilder();
            request.addSamplesBuilder().setModel("narrow").addVector(1).setLabel(Values.of(1));
            request.addSamplesBuilder()
                    .setModel("narrow")
                    .addVector(1)
                    .addVector(2)
                    .setLabel(Values.of(1));
            String receipt = client.learning().learn(request.build()).getReceipt();
            client.learning()
                    .awaitLearned(
                            AwaitLearnedRequest.newBuilder().setReceipt(receipt).build());
        }
        assertThat(call("dead-letters list --model narrow").succeeds().out())
                .contains("2 values", "\"vector\":[1.0,2.0]");
        call("models delete narrow").succeeds();
        assertThat(call("dead-letters replay --model narrow").succeeds().out()).contains("Replayed 1 dead letter.");
        assertThat(call("models show narrow --json").json().get("features")).hasSize(2);
        assertThat(call("dead-letters list --model narrow --json").json().get("deadLetters"))
                .isEmpty();
    }

    @Test
    void aBusyPortALockedFolderAndNoServerEachGiveOneLine() throws IOException {
        int port;
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = busy.getLocalPort();
            assertOneLine(
                    Call.of("serve --grpc-port 0 --kafka-port 0 --http-port " + port + " --data-dir", folder),
                    "--http-port");
        }
        assertOneLine(
                Call.of("serve --grpc-port 0 --kafka-port 0 --http-port 0 --data-dir", LiveServer.DATA), "--data-dir");
        assertOneLine(Call.of("models list --server 127.0.0.1:" + port), "gramline serve");
        assertOneLine(
                Call.of("models list --server", URI.create(LiveServer.httpUrl()).getAuthority()), "answers gRPC");
    }

    private static void assertOneLine(Call call, String advice) {
        call.fails(1, advice);
        assertThat(call.err()).hasLineCount(1);
    }
}
