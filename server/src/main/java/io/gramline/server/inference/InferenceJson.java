package io.gramline.server.inference;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import io.gramline.inference.ModelMetadataResponse;
import io.gramline.inference.TensorMetadata;
import io.gramline.server.api.Caller;
import io.gramline.server.limits.Lease;
import io.gramline.server.limits.Weights;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The protocol's HTTP bodies. A request may have binary tensors after its JSON; a reply is plain JSON. */
public final class InferenceJson {
    /** The header that says where a request's JSON ends. */
    public static final String JSON_LENGTH = "Inference-Header-Content-Length";

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final InferenceApi api;

    public InferenceJson(InferenceApi api) {
        this.api = api;
    }

    public CompletableFuture<String> metadata(String model, String version) {
        return api.metadata(model, version).thenApply(InferenceJson::toJson);
    }

    private static String toJson(ModelMetadataResponse metadata) {
        ObjectNode reply =
                JSON.createObjectNode().put("name", metadata.getName()).put("platform", metadata.getPlatform());
        metadata.getVersionsList().forEach(reply.putArray("versions")::add);
        describe(reply.putArray("inputs"), metadata.getInputsList());
        describe(reply.putArray("outputs"), metadata.getOutputsList());
        return reply.toString();
    }

    private static void describe(ArrayNode list, List<TensorMetadata> tensors) {
        tensors.forEach(tensor -> addTensor(list, tensor.getName(), tensor.getDatatype(), tensor.getShapeList()));
    }

    private static ObjectNode addTensor(ArrayNode list, String name, String datatype, List<Long> shape) {
        ObjectNode tensor = list.addObject().put("name", name).put("datatype", datatype);
        shape.forEach(tensor.putArray("shape")::add);
        return tensor;
    }

    /** Answers a request, given the value of its {@link #JSON_LENGTH} header if it has one. */
    public CompletableFuture<String> infer(
            String model, String version, ByteString body, @Nullable String jsonLength, Caller caller) {
        Integer split = jsonLength == null ? Integer.valueOf(body.size()) : Ints.tryParse(jsonLength);
        if (split == null || split < 0 || split > body.size()) {
            throw invalid(JSON_LENGTH + " must be a count of bytes within the body's " + body.size());
        }
        caller.lease().take(Weights.ofJson(body.substring(0, split)));
        JsonNode request = parse(body.substring(0, split));
        JsonNode parameters = request.path("parameters");
        List<String> wanted = new ArrayList<>();
        request.path("outputs").forEach(output -> wanted.add(output.path("name").asText()));
        InferenceApi.Question question = new InferenceApi.Question(
                model,
                version,
                parameters.path("key").asText(""),
                parameters.hasNonNull("interval")
                        ? InferenceApi.level(parameters.path("interval").asText())
                        : null,
                inputs(request.path("inputs"), body.substring(split), caller.lease()),
                wanted,
                caller);
        return api.infer(question).thenApply(answer -> toJson(model, request, answer));
    }

    private static String toJson(String model, JsonNode request, InferenceApi.Answer answer) {

        ObjectNode reply = JSON.createObjectNode().put("model_name", model).put("model_version", answer.version());
        if (request.hasNonNull("id")) {
            reply.put("id", request.path("id").asText());
        }
        if (!answer.unknownFeatures().isEmpty()) {
            reply.putObject("parameters").put("unknown_features", answer.unknownFeatures());
        }
        ArrayNode outputs = reply.putArray("outputs");
        for (Tensor output : answer.outputs()) {
            ArrayNode data = addTensor(outputs, output.name, output.datatype().name(), output.shape)
                    .putArray("data");
            output.texts.forEach(data::add);
            for (double number : output.numbers) {
                data.add(number);
            }
        }
        return reply.toString();
    }

    private static JsonNode parse(ByteString json) {
        try {
            return JSON.readTree(json.newInput());
        } catch (IOException e) {
            throw invalid("the body is not JSON: "
                    + (e instanceof JsonProcessingException fault ? fault.getOriginalMessage() : e.getMessage()));
        }
    }

    private static List<Tensor> inputs(JsonNode inputs, ByteString binary, Lease lease) {
        List<Tensor> tensors = new ArrayList<>();
        int used = 0;
        for (JsonNode input : inputs) {
            String name = input.path("name").asText();
            Datatype type = Datatype.of(name, input.path("datatype").asText());
            List<Long> shape = shape(name, input.path("shape"));
            JsonNode size = input.path("parameters").path("binary_data_size");
            if (size.isMissingNode()) {
                tensors.add(fromData(name, shape, type, input.path("data")));
            } else if (size.isInt() && size.intValue() >= 0 && size.intValue() <= binary.size() - used) {
                tensors.add(Tensor.ofRaw(name, shape, type, binary.substring(used, used + size.intValue()), lease));
                used += size.intValue();
            } else {
                throw Tensor.invalid(
                        name, "has a binary_data_size that the " + (binary.size() - used) + " bytes left do not hold");
            }
        }
        if (used < binary.size()) {
            throw invalid("the body has " + (binary.size() - used) + " bytes that belong to no tensor");
        }
        return tensors;
    }

    private static List<Long> shape(String name, JsonNode dimensions) {
        List<Long> shape = new ArrayList<>();
        for (JsonNode size : dimensions) {
            if (!size.isIntegralNumber() || !size.canConvertToLong()) {
                throw Tensor.invalid(name, "has a dimension that is no whole number, or too large");
            }
            shape.add(size.longValue());
        }
        return shape;
    }

    private static Tensor fromData(String name, List<Long> shape, Datatype type, JsonNode data) {
        List<JsonNode> elements = new ArrayList<>();
        for (JsonNode entry : data) {
            if (!entry.isArray()) {
                elements.add(entry);
            } else if (shape.size() == 2 && entry.size() == shape.get(1)) {
                entry.forEach(elements::add);
            } else {
                throw Tensor.invalid(
                        name, "has a row of " + entry.size() + " elements, which does not match its shape " + shape);
            }
        }
        if (elements.stream()
                .anyMatch(element -> element.isContainerNode() || (element.isTextual() && type != Datatype.BYTES))) {
            throw Tensor.invalid(name, "has an element that is no " + type);
        }
        return type == Datatype.BYTES
                ? Tensor.ofTexts(
                        name,
                        shape,
                        elements.stream().map(element -> element.asText("")).toList())
                : Tensor.ofNumbers(
                        name,
                        shape,
                        elements.stream()
                                .mapToDouble(element -> element.isNull() ? Double.NaN : element.asDouble())
                                .toArray());
    }

    private static StatusRuntimeException invalid(String fault) {
        return Status.INVALID_ARGUMENT.withDescription(fault).asRuntimeException();
    }
}
