package io.gramline.core.codec;

import io.gramline.core.model.ErrorTrace;
import io.gramline.core.model.Model;
import io.gramline.core.model.Outcome;
import io.gramline.core.model.SupportPoint;
import io.gramline.v1.GetHistoryResponse;
import io.gramline.v1.InspectResponse;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** What a model keeps of its past, as the API's messages. The caller adds the version. */
public final class TraceCodec {
    private TraceCodec() {}

    public static GetHistoryResponse.Builder toHistory(Model model) {
        ErrorTrace trace = model.progress().scoreboard().trace();
        DoubleUnaryOperator error = model.layout().classifies() ? DoubleUnaryOperator.identity() : Math::sqrt;
        GetHistoryResponse.Builder history =
                GetHistoryResponse.newBuilder().addAllDrifts(trace.drifts()).addAllRetunings(trace.retunings());
        for (ErrorTrace.Span span : trace.spans()) {
            history.addSpansBuilder()
                    .setFirst(span.first())
                    .setLast(span.last())
                    .setError(error.applyAsDouble(span.model()))
                    .setBaseline(error.applyAsDouble(span.baseline()));
        }
        return history;
    }

    public static InspectResponse.Builder toInspection(Model model, int points) {
        InspectResponse.Builder inspection = InspectResponse.newBuilder();
        for (Outcome outcome : model.progress().scoreboard().latest()) {
            inspection.addLatest(toMessage(outcome, model.layout().classes()));
        }
        for (SupportPoint point : model.report().support(points)) {
            io.gramline.v1.SupportPoint.Builder message = inspection
                    .addSupportBuilder()
                    .setLabel(SampleCodec.toValue(point.label(), model.layout().classifies()));
            point.features().forEach((name, value) -> message.putFeatures(name, SampleCodec.toValue(value)));
        }
        return inspection;
    }

    private static io.gramline.v1.Outcome.Builder toMessage(Outcome outcome, List<String> classes) {
        io.gramline.v1.Outcome.Builder message =
                io.gramline.v1.Outcome.newBuilder().setSample(outcome.number());
        return classes.isEmpty()
                ? message.setLabel(SampleCodec.toValue(outcome.label()))
                        .setPredicted(SampleCodec.toValue(outcome.predicted()))
                        .setLower(outcome.lower())
                        .setUpper(outcome.upper())
                : message.setLabel(SampleCodec.toValue(classes.get((int) outcome.label())))
                        .setPredicted(SampleCodec.toValue(classes.get((int) outcome.predicted())))
                        .setProbability(outcome.lower());
    }
}
