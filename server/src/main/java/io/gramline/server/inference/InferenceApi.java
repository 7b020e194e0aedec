package io.gramline.server.inference;

import com.google.protobuf.Value;
import com.google.protobuf.util.Values;
import io.gramline.core.sample.Limits;
import io.gramline.inference.ModelMetadataResponse;
import io.gramline.inference.ServerMetadataResponse;
import io.gramline.inference.TensorMetadata;
import io.gramline.server.GramlineServer;
import io.gramline.server.Release;
import io.gramline.server.api.Caller;
import io.gramline.server.limits.CallLimits;
import io.gramline.server.limits.Lease;
import io.gramline.server.limits.Weights;
import io.gramline.v1.FeatureInfo;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.Interval;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.Prediction;
import io.gramline.v1.Row;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The protocol's calls, apart from any transport. None blocks. They throw, or fail with, a {@link StatusRuntimeException}. */
public final class InferenceApi {
    private static final String INPUT = "input";
    private static final String PREDICTION = "prediction";
    private static final String PROBABILITY = "probability";

    private final GramlineServer server;

    /**
     * @param version empty for the one being served
     * @param outputs the names of those wanted; none means all
     */
    record Question(
            String model,
            String version,
            String key,
            @Nullable Double interval,
            List<Tensor> inputs,
            List<String> outputs,
            Caller caller) {}

    /** @param unknownFeatures separated by commas; empty if the model knew every input */
    record Answer(String version, List<Tensor> outputs, String unknownFeatures) {}

    public InferenceApi(GramlineServer server) {
        this.server = server;
    }

    public boolean isReady() {
        return server.isReady();
    }

    public static ServerMetadataResponse serverMetadata() {
        return ServerMetadataResponse.newBuilder()
                .setName("gramline")
                .setVersion(Release.version())
                .build();
    }

    public CompletableFuture<Boolean> isReady(String model, String version) {
        return describe(model, "", version).handle((info, failure) -> failure == null && info.getSamplesLearned() > 0);
    }

    CompletableFuture<ModelMetadataResponse> metadata(String model, String version) {
        return describe(model, "", version).thenApply(InferenceApi::metadata);
    }

    /** A model with text features is described by a tensor for each feature, and any other by the one tensor. */
    private static ModelMetadataResponse metadata(ModelInfo info) {
        ModelMetadataResponse.Builder metadata = ModelMetadataResponse.newBuilder()
                .setName(info.getModel())
                .setPlatform("gramline")
                .addVersions(Long.toString(info.getVersion()));
        List<String> features = features(info);
        List<String> texts = new ArrayList<>(info.getSettings().getCategoricalList());
        info.getFeaturesList().stream()
                .filter(feature -> feature.getCategoriesCount() > 0)
                .forEach(feature -> texts.add(feature.getName()));
        if (texts.isEmpty()) {
            metadata.addInputs(rowsOf(INPUT, Datatype.FP64).addShape(features.isEmpty() ? -1 : features.size()));
        } else {
            features.forEach(
                    name -> metadata.addInputs(rowsOf(name, texts.contains(name) ? Datatype.BYTES : Datatype.FP64)));
        }
        if (info.getClassesCount() > 0) {
            return metadata.addOutputs(rowsOf(PREDICTION, Datatype.BYTES))
                    .addOutputs(rowsOf(PROBABILITY, Datatype.FP64))
                    .build();
        }
        TensorMetadata.Builder prediction = rowsOf(PREDICTION, Datatype.FP64);
        int outputs = info.getSettings().getTargetsCount();
        return metadata.addOutputs(outputs > 1 ? prediction.addShape(outputs) : prediction)
                .build();
    }

    private static TensorMetadata.Builder rowsOf(String name, Datatype type) {
        return TensorMetadata.newBuilder()
                .setName(name)
                .setDatatype(type.name())
                .addShape(-1);
    }

    private static List<String> features(ModelInfo info) {
        return info.getFeaturesCount() == 0
                ? info.getSettings().getFeaturesList()
                : info.getFeaturesList().stream().map(FeatureInfo::getName).toList();
    }

    private CompletableFuture<ModelInfo> describe(String model, String key, String version) {
        return server.models()
                .getModel(
                        GetModelRequest.newBuilder().setModel(model).setKey(key).build())
                .thenApply(info -> {
                    requireVersion(version, info.getVersion());
                    return info;
                });
    }

    private static void requireVersion(String wanted, long served) {
        if (!wanted.isEmpty() && !wanted.equals(Long.toString(served))) {
            throw Status.NOT_FOUND
                    .withDescription("version " + wanted + " is not being served, but " + served
                            + "; leave the version out, or pin it")
                    .asRuntimeException();
        }
    }

    Executor workers(Caller caller) {
        return server.predictions().workers(caller);
    }

    /** Answers on the caller's thread, unless a matrix of text needs the model's feature names. */
    CompletableFuture<Answer> infer(Question question) {
        if (isMatrix(question.inputs()) && question.inputs().get(0).isText) {
            return describe(question.model(), question.key(), "").thenApply(info -> infer(question, features(info)));
        }
        return CompletableFuture.completedFuture(infer(question, List.of()));
    }

    private static boolean isMatrix(List<Tensor> inputs) {
        return inputs.size() == 1 && inputs.get(0).name.equals(INPUT);
    }

    private Answer infer(Question question, List<String> names) {
        PredictRequest.Builder request =
                PredictRequest.newBuilder().setModel(question.model()).setKey(question.key());
        if (question.interval() != null) {
            request.setInterval(question.interval());
        }
        List<Tensor> inputs = question.inputs();
        if (inputs.isEmpty()) {
            throw Tensor.invalid(
                    INPUT, "is missing; send it with shape [rows, features], or a tensor for each feature");
        }
        makeRoom(inputs, question.caller().lease());
        if (isMatrix(inputs)) {
            addMatrix(request, inputs.get(0), names);
        } else {
            addColumns(request, inputs);
        }
        PredictResponse response = server.predictions().predict(request.build(), question.caller());
        requireVersion(question.version(), response.getVersion());
        List<Tensor> all = outputs(response.getPredictionsList());
        return new Answer(
                Long.toString(response.getVersion()),
                question.outputs().isEmpty()
                        ? all
                        : question.outputs().stream()
                                .distinct()
                                .map(name -> pick(all, name))
                                .toList(),
                String.join(",", response.getPredictions(0).getUnknownFeaturesList()));
    }

    /** A byte of a tensor can become a whole row. */
    private static void makeRoom(List<Tensor> inputs, Lease lease) {
        Tensor first = inputs.get(0);
        boolean matrix = isMatrix(inputs);
        long rows = matrix && first.shape.size() == 1 ? 1 : first.shape.get(0);
        CallLimits.checkRows(rows);
        int features = matrix ? (int) (first.size() / rows) : inputs.size();
        Limits.check("features", features, Limits.FEATURES);
        lease.take(rows
                * (2L * Weights.OBJECT
                        + (long) features * (matrix && !first.isText ? Weights.NUMBER : Weights.NAMED_VALUE)));
    }

    /** A single dimension is a single row. */
    private static void addMatrix(PredictRequest.Builder request, Tensor matrix, List<String> names) {
        int width = matrix.shape.get(matrix.shape.size() - 1).intValue();

        if (matrix.isText && names.size() != width) {
            throw Tensor.invalid(INPUT, "has " + width + " columns, but the model has " + names.size() + " features");
        }
        for (int start = 0; start < matrix.size(); start += width) {
            Row.Builder row = Row.newBuilder();
            for (int column = 0; column < width; column++) {
                if (matrix.isText) {
                    row.putFeatures(names.get(column), element(matrix, start + column));
                } else {
                    row.addVector(matrix.numbers[start + column]);
                }
            }
            request.addRows(row);
        }
    }

    private static void addColumns(PredictRequest.Builder request, List<Tensor> columns) {
        long rows = columns.get(0).shape.get(0);
        for (Tensor column : columns) {
            if (column.size() != column.shape.get(0)) {
                throw Tensor.invalid(
                        column.name,
                        "has shape " + column.shape + ", but a feature's is [rows] or [rows, 1];"
                                + " a tensor of all features is named '" + INPUT + "'");
            }
            if (column.size() != rows) {
                throw Tensor.invalid(column.name, "has " + column.size() + " rows, but the first tensor has " + rows);
            }
        }
        for (int at = 0; at < rows; at++) {
            Row.Builder row = Row.newBuilder();
            for (Tensor column : columns) {
                if (row.containsFeatures(column.name)) {
                    throw Tensor.invalid(column.name, "is given twice");
                }
                row.putFeatures(column.name, element(column, at));
            }
            request.addRows(row);
        }
    }

    private static Value element(Tensor tensor, int at) {
        if (tensor.isText) {
            return Values.of(tensor.texts.get(at));
        }
        return Double.isNaN(tensor.numbers[at]) ? Values.ofNull() : Values.of(tensor.numbers[at]);
    }

    private static List<Tensor> outputs(List<Prediction> predictions) {
        Function<Prediction, List<Double>> values = prediction ->
                prediction.getValuesCount() > 0 ? prediction.getValuesList() : List.of(prediction.getValue());
        if (predictions.get(0).hasLabel()) {
            return List.of(
                    Tensor.ofTexts(
                            PREDICTION,
                            List.of((long) predictions.size()),
                            predictions.stream().map(Prediction::getLabel).toList()),
                    output(
                            PROBABILITY,
                            predictions,
                            prediction -> List.of(prediction.getValue()),
                            Double::doubleValue));
        }
        Tensor prediction = output(PREDICTION, predictions, values, Double::doubleValue);
        if (predictions.get(0).getIntervalsCount() == 0) {
            return List.of(prediction);
        }
        return List.of(
                prediction,
                output("std_dev", predictions, Prediction::getIntervalsList, Interval::getStdDev),
                output("lower", predictions, Prediction::getIntervalsList, Interval::getLower),
                output("upper", predictions, Prediction::getIntervalsList, Interval::getUpper));
    }

    private static <T> Tensor output(
            String name,
            List<Prediction> predictions,
            Function<Prediction, List<T>> parts,
            ToDoubleFunction<T> number) {
        double[] numbers = predictions.stream()
                .flatMap(prediction -> parts.apply(prediction).stream())
                .mapToDouble(number)
                .toArray();
        long rows = predictions.size();
        return Tensor.ofNumbers(
                name, numbers.length == rows ? List.of(rows) : List.of(rows, numbers.length / rows), numbers);
    }

    private static Tensor pick(List<Tensor> outputs, String name) {
        return outputs.stream()
                .filter(output -> output.name.equals(name))
                .findFirst()
                .orElseThrow(() -> Tensor.invalid(
                        name,
                        "is no output of this call, which has "
                                + outputs.stream().map(output -> output.name).collect(Collectors.joining(", "))));
    }

    /** Reads the {@code interval} parameter, which some clients can only send as text. */
    static double level(String text) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException e) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("parameter 'interval' must be a number between 0 and 1")
                    .asRuntimeException();
        }
    }
}
