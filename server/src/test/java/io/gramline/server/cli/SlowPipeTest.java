package io.gramline.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlowPipeTest {
    private final InputStream standardInput = System.in;
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private OutputStream pipe;

    @AfterEach
    void restoreStandardInput() {
        System.setIn(standardInput);
    }

    private CompletableFuture<Integer> start(String words) throws IOException {
        Pipe ends = Pipe.open();
        pipe = Channels.newOutputStream(ends.sink());
        System.setIn(Channels.newInputStream(ends.source()));
        String[] args = (words + " - --server " + LiveServer.grpcAddress()).split(" ");
        return CompletableFuture.supplyAsync(
                () -> Gramline.run(new PrintWriter(out, true), new PrintWriter(err, true), args),
                task -> new Thread(task).start());
    }

    private void writeAndAwait(String text, Callable<Boolean> effect) throws IOException {
        pipe.write(text.getBytes(UTF_8));
        await().atMost(Duration.ofSeconds(60)).until(effect);
    }

    private static Callable<Boolean> hasLearnt(int samples) {
        return () ->
                LiveServer.call("models show trickle --json").out().contains("\"samplesLearned\": \"" + samples + "\"");
    }

    @Test
    void rowsAreLearntAndAnsweredAsTheyCome() throws IOException {
        CompletableFuture<Integer> feed = start("feed --model trickle " + LiveServer.LINEAR);
        writeAndAwait("x,y\r\n1,2\r\n", hasLearnt(1));
        writeAndAwait("2,4\r\n\r\n3,", hasLearnt(2));
        writeAndAwait("6\r\n", hasLearnt(3));
        pipe.close();
        assertThat(feed.join()).as(err.toString()).isZero();
        assertThat(err.toString()).contains("the input is slow");

        out.getBuffer().setLength(0);
        CompletableFuture<Integer> predict = start("predict --model trickle");
        writeAndAwait("{\"x\": 4}\n", () -> out.toString().lines().count() == 2);
        writeAndAwait("{\"x\": 5}\n", () -> out.toString().lines().count() == 3);
        pipe.close();
        assertThat(new Call(predict.join(), out.toString(), err.toString()).rounded("prediction"))
                .containsExactly(8L, 10L);
    }
}
