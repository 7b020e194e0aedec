package io.gramline.server.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Values;
import io.gramline.inference.GRPCInferenceServiceGrpc;
import io.gramline.inference.InferTensor;
import io.gramline.inference.ModelInferRequest;
import io.gramline.server.Mutations;
import io.gramline.server.Samples;
import io.gramline.server.inference.InferenceJson;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.LearningServiceGrpc;
import io.gramline.v1.ListDeadLettersRequest;
import io.gramline.v1.ListKeysRequest;
import io.gramline.v1.ModelServiceGrpc;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictionServiceGrpc;
import io.gramline.v1.Row;
import io.gramline.v1.Sample;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Whatever is sent to a real server, it gives a result or a refusal with a reason. */
@PropertyDefaults(tries = 600, shrinking = ShrinkingMode.OFF)
class DecodersTest {
    private static final HttpClient WEB = HttpClient.newHttpClient();
    private static final String ROWS = "'rows':[{'id':'r','vector':[1,2]},{'id':'s','features':{'a':1,'b':'2'}}]";
    private static final String INFER = "/v2/models/fuzzed/infer";
    private static ManagedChannel channel;

    @BeforeContainer
    static void feed() throws IOException {
        LiveServer.call("feed --model fuzzed " + LiveServer.LINEAR, Call.plane(Path.of("target")))
                .succeeds();
        channel = RawCalls.channel(LiveServer.grpcAddress());
    }

    @AfterContainer
    static void close() {
        channel.shutdownNow();
    }

    private static Arbitrary<byte[]> json(String... seeds) {
        return Mutations.of(
                Stream.of(seeds).map(seed -> seed.replace('\'', '"')).toArray(String[]::new));
    }

    private static String bytes(Message.Builder message) {
        return message.build().toByteString().toString(ISO_8859_1);
    }

    private static HttpRequest.Builder post(String path, byte[] body) {
        return HttpRequest.newBuilder(URI.create(LiveServer.httpUrl() + path))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }

    private static void assertAnswered(HttpRequest.Builder request, byte[] input) throws Exception {
        HttpResponse<String> reply =
                WEB.send(request.timeout(Duration.ofSeconds(60)).build(), HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode())
                .as("%s gave %s", new String(input, ISO_8859_1), reply.body())
                .isIn(200, 400, 404);
        assertThat(new ObjectMapper()
                        .readTree(reply.body())
                        .path("error")
                        .asText()
                        .isBlank())
                .isEqualTo(reply.statusCode() == 200);
    }

    private static void assertAnswered(MethodDescriptor<?, ?> method, byte[] message) {
        Status status = RawCalls.call(channel, method, message);
        assertThat(status.getCode())
                .as(status.toString())
                .isIn(Status.Code.OK, Status.Code.INVALID_ARGUMENT, Status.Code.NOT_FOUND);
        assertThat(status.getDescription() == null).isEqualTo(status.isOk());
    }

    @Provide
    Arbitrary<Map.Entry<String, byte[]>> apiJson() {
        return Arbitraries.oneOf(
                json("{'model':'fuzzed','interval':0.9,'remember':false," + ROWS + "}")
                        .map(body -> Map.entry("predict", body)),
                json("{'model':'fuzzed','top':2,'output':0," + ROWS + "}").map(body -> Map.entry("explain", body)),
                json("{'model':'fuzzed','key':''," + ROWS + "}").map(body -> Map.entry("compare", body)),
                json("{'samples':[{'model':'fuzzed-too','id':'r','features':{'a':1,'b':'x'},'label':[1,2]}]}")
                        .map(body -> Map.entry("learn", body)));
    }

    @Property(seed = "1", tries = 1_200)
    void apiJsonIsAnswered(@ForAll("apiJson") Map.Entry<String, byte[]> call) throws Exception {
        assertAnswered(post("/v1/" + call.getKey(), call.getValue()), call.getValue());
    }

    @Provide
    Arbitrary<byte[]> inferenceJson() {
        return json(
                "{'id':'r','parameters':{'interval':0.9,'key':''},'outputs':[{'name':'lower'}],'inputs':[{'name':'input','datatype':'FP64','shape':[2,2],'data':[[1,2],[3,4]]}]}",
                "{'inputs':[{'name':'a','datatype':'BYTES','shape':[1],'data':['2']},{'name':'b','datatype':'INT8','shape':[1,1],'data':[3]}]}",
                "{'inputs':[{'name':'input','datatype':'BYTES','shape':[1,2],'parameters':{'binary_data_size':10}}]}\1\0\0\0007\1\0\0\0008",
                "{'inputs':[{'name':'input','datatype':'FP16','shape':[1,2],'parameters':{'binary_data_size':4}}]}\0<\0@");
    }

    @Property(seed = "2")
    void inferenceJsonAndBinaryTensorsAreAnswered(@ForAll("inferenceJson") byte[] body) throws Exception {
        int jsonLength = new String(body, ISO_8859_1).lastIndexOf('}') + 1;
        assertAnswered(post(INFER, body).header(InferenceJson.JSON_LENGTH, Integer.toString(jsonLength)), body);
    }

    @Provide
    Arbitrary<Map.Entry<MethodDescriptor<?, ?>, byte[]>> protobuf() {
        String rows = bytes(PredictRequest.newBuilder()
                .setModel("fuzzed")
                .setInterval(0.9)
                .addRows(Row.newBuilder().addVector(1).addVector(2))
                .addRows(Row.newBuilder().putFeatures("a", Values.of(1))));
        ModelInferRequest.Builder infer = ModelInferRequest.newBuilder()
                .setModelName("fuzzed")
                .addInputs(InferTensor.newBuilder()
                        .setName("input")
                        .setDatatype("FP32")
                        .addShape(1)
                        .addShape(2));
        String raw = bytes(infer.clone().addRawInputContents(ByteString.copyFrom(new byte[8])));
        infer.getInputsBuilder(0).getContentsBuilder().addFp32Contents(1).addFp32Contents(2);
        return Arbitraries.oneOf(
                Mutations.of(rows).map(message -> Map.entry(PredictionServiceGrpc.getPredictMethod(), message)),
                Mutations.of(rows).map(message -> Map.entry(PredictionServiceGrpc.getStreamPredictMethod(), message)),
                Mutations.of(raw, bytes(infer))
                        .map(message -> Map.entry(GRPCInferenceServiceGrpc.getModelInferMethod(), message)));
    }

    @Property(seed = "3", tries = 1_500)
    void grpcMessagesAreAnswered(@ForAll("protobuf") Map.Entry<MethodDescriptor<?, ?>, byte[]> call) {
        assertAnswered(call.getKey(), call.getValue());
    }

    @Provide
    Arbitrary<String> receipts() {
        Sample sample = Samples.stream("fuzzed", "", 1, 1).get(0);
        String receipt = LearningServiceGrpc.newBlockingStub(channel)
                .learn(LearnRequest.newBuilder().addSamples(sample).build())
                .getReceipt();
        return Arbitraries.oneOf(
                Mutations.of(receipt).map(text -> new String(text, UTF_8)),
                Mutations.of(new String(Base64.getUrlDecoder().decode(receipt), ISO_8859_1))
                        .map(Base64.getUrlEncoder()::encodeToString));
    }

    @Property(seed = "4")
    void receiptsAreAnswered(@ForAll("receipts") String receipt) {
        assertAnswered(
                LearningServiceGrpc.getAwaitLearnedMethod(),
                AwaitLearnedRequest.newBuilder().setReceipt(receipt).build().toByteArray());
    }

    @Provide
    Arbitrary<byte[]> pageTokens() {
        return Mutations.of("ZnV6emVk", "12", "999999999999999999");
    }

    @Property(seed = "5", tries = 100)
    void pageTokensAreAnswered(@ForAll("pageTokens") byte[] token) throws Exception {
        String text = new String(token, UTF_8);
        assertAnswered(
                HttpRequest.newBuilder(URI.create(LiveServer.httpUrl() + "/v1/models?pageToken="
                        + URLEncoder.encode(Ascii.truncate(text, 1_000, ""), UTF_8))),
                token);
        assertAnswered(
                ModelServiceGrpc.getListKeysMethod(),
                ListKeysRequest.newBuilder()
                        .setModel("fuzzed")
                        .setPageToken(text)
                        .build()
                        .toByteArray());
        assertAnswered(
                LearningServiceGrpc.getListDeadLettersMethod(),
                ListDeadLettersRequest.newBuilder().setPageToken(text).build().toByteArray());
    }
}
