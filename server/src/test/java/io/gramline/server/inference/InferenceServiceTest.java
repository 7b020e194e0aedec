package io.gramline.server.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.gramline.inference.GRPCInferenceServiceGrpc;
import io.gramline.inference.InferParameter;
import io.gramline.inference.InferTensor;
import io.gramline.inference.ModelInferRequest;
import io.gramline.inference.ModelInferResponse;
import io.gramline.server.api.Caller;
import io.gramline.server.cli.Call;
import io.gramline.server.cli.LiveServer;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceServiceTest {
    private static final ManagedChannel CHANNEL = ManagedChannelBuilder.forTarget(LiveServer.grpcAddress())
            .usePlaintext()
            .build();

    @BeforeAll
    static void feed(@TempDir Path folder) throws IOException {
        LiveServer.call("feed --model tensors --key k " + LiveServer.LINEAR, Call.plane(folder))
                .succeeds();
        LiveServer.call(
                        "feed --model sky " + LiveServer.LINEAR,
                        Call.file(folder, "look,weather", 40, i -> i % 2 == 0 ? "grey,wet" : "blue,dry"))
                .succeeds();
    }

    @AfterAll
    static void disconnect() {
        CHANNEL.shutdownNow();
    }

    private static ByteString hex(String digits) {
        return ByteString.copyFrom(HexFormat.of().parseHex(digits));
    }

    private static InferTensor.Builder tensor(String name, String datatype, Long... shape) {
        return InferTensor.newBuilder().setName(name).setDatatype(datatype).addAllShape(List.of(shape));
    }

    private static ModelInferRequest.Builder keyed(InferTensor.Builder input) {
        return ModelInferRequest.newBuilder()
                .setModelName("tensors")
                .putParameters(
                        "key", InferParameter.newBuilder().setStringParam("k").build())
                .addInputs(input);
    }

    private static ModelInferResponse infer(ModelInferRequest.Builder request) {
        return GRPCInferenceServiceGrpc.newBlockingStub(CHANNEL).modelInfer(request.build());
    }

    @Test
    void answersInTheFormThatItWasAskedIn() {
        InferTensor.Builder input = tensor("input", "INT8", 1L, 2L);
        ModelInferResponse raw = infer(keyed(input).addRawInputContents(hex("02ff")));
        input.getContentsBuilder().addIntContents(2).addIntContents(-1);
        ModelInferResponse typed = infer(keyed(input));
        double value = typed.getOutputs(0).getContents().getFp64Contents(0);
        assertThat(value).isCloseTo(9, within(1e-3));
        assertThat(typed.getRawOutputContentsList()).isEmpty();
        assertThat(raw.getRawOutputContents(0)
                        .asReadOnlyByteBuffer()
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getDouble())
                .isCloseTo(value, within(1e-9));
    }

    @Test
    void textGoesInAndAClassComesOut() {
        ModelInferResponse response = infer(ModelInferRequest.newBuilder()
                .setModelName("sky")
                .addInputs(tensor("look", "BYTES", 1L))
                .addRawInputContents(hex("04000000").concat(ByteString.copyFromUtf8("grey")))
                .addInputs(tensor("wind", "UINT8", 1L))
                .addRawInputContents(hex("01")));
        assertThat(response.getRawOutputContents(0)).isEqualTo(hex("03000000").concat(ByteString.copyFromUtf8("wet")));
        assertThat(response.getParametersOrThrow("unknown_features").getStringParam())
                .isEqualTo("wind");
    }

    @ParameterizedTest
    @CsvSource({
        "FP32, -1, 0000000000000000, negative",
        "FP32, 1, 000000, match its shape",
        "BYTES, 1, ff000000, past the end",
        "FLOAT, 1, 00, FP64"
    })
    void aBadTensorIsAnInvalidArgument(String datatype, long rows, String bytes, String words) {
        assertThatThrownBy(
                        () -> infer(keyed(tensor("input", datatype, rows, 2L)).addRawInputContents(hex(bytes))))
                .hasMessageContainingAll("INVALID_ARGUMENT", words);
    }

    @ParameterizedTest
    @CsvSource({
        "BOOL, 01, 1",
        "UINT8, ff, 255",
        "UINT16, ffff, 65535",
        "UINT32, ffffffff, 4294967295",
        "UINT64, 0000000000000080, 9223372036854775808",
        "INT16, feff, -2",
        "INT32, feffffff, -2",
        "INT64, feffffffffffffff, -2",
        "FP16, 00c1, -2.5",
        "FP16, 0100, 5.9604644775390625e-8",
        "FP32, 0000c03f, 1.5"
    })
    void readsEachDatatypeLittleEndian(Datatype type, String bytes, double expected) {
        assertThat(Tensor.ofRaw(
                                "t",
                                List.of(1L),
                                type,
                                hex(bytes),
                                Caller.trusted().lease())
                        .numbers)
                .containsExactly(expected);
    }
}
