package io.gramline.server.cli.models;

import com.google.protobuf.ByteString;
import io.gramline.server.cli.client.Client;
import io.gramline.server.cli.client.ClientCommand;
import io.gramline.server.cli.terminal.CommandException;
import io.gramline.server.cli.terminal.StandardStreams;
import io.gramline.server.cli.terminal.Terminal;
import io.gramline.v1.ExportModelRequest;
import io.gramline.v1.ExportModelResponse;
import io.gramline.v1.ImportModelRequest;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelServiceGrpc;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that move a model between clusters as a file. */
final class TransferCommands {
    private static final int PIECE_BYTES = 1 << 20;

    private TransferCommands() {}

    @Command(
            name = "export",
            description = "Write a model, or one key of it, to a file.",
            footer = {"%nExamples:", "  gramline models export demand demand.gramline"})
    static final class Export extends ClientCommand {
        @Parameters(index = "0", paramLabel = "MODEL", description = "The model's name.")
        String model = "";

        @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Default: standard output.")
        Path file = Path.of("-");

        @Option(names = "--key", paramLabel = "KEY", description = "Only this key.")
        String key = "";

        @Override
        protected void run(Client client) {
            require(
                    !StandardStreams.isNamedBy(file) || !Boolean.getBoolean("gramline.terminal.output"),
                    "name a FILE, or redirect standard output");
            Iterator<ExportModelResponse> pieces = ModelServiceGrpc.newBlockingStub(client.channel())
                    .exportModel(ExportModelRequest.newBuilder()
                            .setModel(model)
                            .setKey(key)
                            .build());
            try {
                if (StandardStreams.isNamedBy(file)) {
                    write(pieces, new FileOutputStream(FileDescriptor.out));
                } else {
                    writeWhole(pieces);
                    out().println(Terminal.plain("Exported model " + model + " to " + file + "."));
                }
            } catch (IOException e) {
                throw CommandException.cannot("write " + file, e);
            }
        }

        /** An export that fails must leave an earlier one of the same name as it was. */
        private void writeWhole(Iterator<ExportModelResponse> pieces) throws IOException {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                write(pieces, Files.newOutputStream(file));
                return;
            }
            Path partial = Path.of(file + "." + ProcessHandle.current().pid() + ".partial");
            try {
                write(pieces, Files.newOutputStream(partial));
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        }

        private static void write(Iterator<ExportModelResponse> pieces, OutputStream bytes) throws IOException {
            try (bytes) {
                while (pieces.hasNext()) {
                    pieces.next().getData().writeTo(bytes);
                }
            }
        }
    }

    @Command(
            name = "import",
            description = "Create a model from an exported file.",
            footer = {"%nExamples:", "  gramline models import demand-copy demand.gramline"})
    static final class Import extends ModelCommand {
        @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Default: standard input.")
        Path file = Path.of("-");

        @Override
        protected void run(Client client) throws InterruptedException {
            try (InputStream bytes = StandardStreams.open(file)) {
                BlockingClientCall<ImportModelRequest, ModelInfo> call =
                        ModelServiceGrpc.newBlockingV2Stub(client.channel()).importModel();
                boolean open = call.write(
                        ImportModelRequest.newBuilder().setModel(model).build());
                for (byte[] piece = bytes.readNBytes(PIECE_BYTES);
                        open && piece.length > 0;
                        piece = bytes.readNBytes(PIECE_BYTES)) {
                    open = call.write(ImportModelRequest.newBuilder()
                            .setData(ByteString.copyFrom(piece))
                            .build());
                }
                call.halfClose();
                ModelInfo info = Objects.requireNonNull(call.read());
                answer(
                        info,
                        "Imported model " + model + ", which has learnt "
                                + Terminal.count(info.getSamplesLearned(), "sample") + ".");
            } catch (StatusException e) {
                throw e.getStatus().asRuntimeException();
            } catch (IOException e) {
                throw CommandException.cannot("read " + file, e);
            }
        }
    }
}
