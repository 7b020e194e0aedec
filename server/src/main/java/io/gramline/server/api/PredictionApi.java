package io.gramline.server.api;

import io.gramline.core.codec.PredictionCodec;
import io.gramline.core.codec.SampleCodec;
import io.gramline.core.codec.TraceCodec;
import io.gramline.core.model.Model;
import io.gramline.core.model.Prediction;
import io.gramline.core.pipeline.Pipeline;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.core.sample.Row;
import io.gramline.server.access.Scope;
import io.gramline.server.limits.CallLimits;
import io.gramline.server.limits.Lease;
import io.gramline.streams.routing.Names;
import io.gramline.streams.routing.SampleRecords;
import io.gramline.streams.snapshot.Catalog.Answer;
import io.gramline.v1.CompareRequest;
import io.gramline.v1.CompareResponse;
import io.gramline.v1.ExplainRequest;
import io.gramline.v1.ExplainResponse;
import io.gramline.v1.InspectRequest;
import io.gramline.v1.InspectResponse;
import io.gramline.v1.PredictRequest;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.Sample;
import io.gramline.v1.ScoredSample;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers from one immutable snapshot, on the caller's thread, with no lock and no wait. */
public final class PredictionApi {
    private static final Logger LOG = LoggerFactory.getLogger(PredictionApi.class);
    private static final int DEFAULT_TOP = 5;

    private final Backend backend;
    private final AtomicLong forgottenRows = new AtomicLong();

    public PredictionApi(Backend backend) {
        this.backend = backend;
    }

    /** Runs a caller's long work. It refuses a task when many are waiting. */
    public Executor workers(Caller caller) {
        return caller.lease().on(backend.workers);
    }

    public PredictResponse predict(PredictRequest request, Caller caller) {
        return Statuses.call(() -> {
            if (request.getRemember()) {
                caller.grant().require(Scope.LEARN);
            }
            CallLimits.checkRows(request.getRowsCount());
            Answer answer = answer(request.getModel(), request.getKey());
            caller.lease()
                    .take(request.getRowsCount()
                            * ReplyWeights.ofPrediction(answer.served().model(), request.hasInterval()));
            PredictResponse.Builder builder = PredictResponse.newBuilder()
                    .setVersion(answer.served().version())
                    .setFallback(answer.fallback());
            for (Prediction prediction : predictions(request, answer)) {
                builder.addPredictions(PredictionCodec.toMessage(prediction));
            }
            PredictResponse response = builder.build();
            if (request.getRemember()) {
                remember(request, response, caller.lease());
            } else {
                answer.owner().countPredictions(request.getRowsCount());
            }
            return response;
        });
    }

    private static List<Prediction> predictions(PredictRequest request, Answer answer) {
        Model model = answer.served().model();
        List<Row> rows = rows(request.getRowsList());
        if (!request.hasInterval()) {
            return model.predict(rows);
        }
        if (Double.isNaN(request.getInterval())) {
            throw new InvalidInputException("interval is NaN; expected a level such as 0.9");
        }
        return model.predict(rows, answer.uncertainty(), request.getInterval());
    }

    public ExplainResponse explain(ExplainRequest request, Caller caller) {
        return Statuses.call(() -> {
            Answer answer = answer(request.getModel(), request.getKey());
            int top = request.hasTop() ? request.getTop() : DEFAULT_TOP;
            CallLimits.checkRows(request.getRowsCount());
            caller.lease()
                    .take(request.getRowsCount()
                            * ReplyWeights.ofExplanation(answer.served().model(), top));
            ExplainResponse.Builder response =
                    ExplainResponse.newBuilder().setVersion(answer.served().version());
            for (Row row : rows(request.getRowsList())) {
                response.addExplanations(
                        PredictionCodec.toMessage(answer.served().model().explain(row, top, request.getOutput())));
            }
            return response.build();
        });
    }

    public CompareResponse compare(CompareRequest request, Caller caller) {
        return Statuses.call(() -> {
            Answer answer = answer(request.getModel(), request.getKey());
            caller.lease().take(ReplyWeights.ofComparison(request.getRowsCount()));
            return CompareResponse.newBuilder()
                    .setComparison(
                            PredictionCodec.toMessage(answer.served().model().compare(rows(request.getRowsList()))))
                    .setVersion(answer.served().version())
                    .build();
        });
    }

    public InspectResponse inspect(InspectRequest request, Caller caller) {
        return Statuses.call(() -> {
            if (request.getPoints() < 0) {
                throw new InvalidInputException("points must be 0 or more, not " + request.getPoints());
            }
            CallLimits.checkRows(request.getRowsCount());
            Answer answer = answer(request.getModel(), request.getKey());
            Model model = answer.served().model();
            caller.lease().take(ReplyWeights.ofInspection(model, request.getPoints(), request.getRowsCount()));
            InspectResponse.Builder response = TraceCodec.toInspection(model, request.getPoints())
                    .setVersion(answer.served().version());
            if (request.getRowsCount() > 0) {
                model.predict(rows(request.getRowsList()), answer.uncertainty(), Pipeline.SCORED_LEVEL)
                        .forEach(prediction -> response.addPredictions(PredictionCodec.toMessage(prediction)));
            }
            return response.build();
        });
    }

    /** Rows that were answered with {@code remember} but did not reach Kafka, since this process started. */
    public long forgottenRows() {
        return forgottenRows.get();
    }

    private Answer answer(String model, String key) {
        Names.check(model, key);
        return backend.catalog().require(model, key);
    }

    private static List<Row> rows(List<io.gramline.v1.Row> messages) {
        if (messages.isEmpty()) {
            throw new InvalidInputException("the request has no rows");
        }
        List<Row> rows = new ArrayList<>(messages.size());
        for (io.gramline.v1.Row message : messages) {
            try {
                rows.add(SampleCodec.toRow(message));
            } catch (InvalidInputException e) {
                throw messages.size() == 1
                        ? e
                        : new InvalidInputException("row " + rows.size() + ": " + e.getMessage());
            }
        }
        return rows;
    }

    private void remember(PredictRequest request, PredictResponse response, Lease lease) {
        List<Sample> rows = new ArrayList<>();
        List<ScoredSample> answers = new ArrayList<>();
        for (io.gramline.v1.Row row : request.getRowsList()) {
            if (row.getId().isEmpty()) {
                throw new InvalidInputException("row " + rows.size() + " has no id, which remember needs");
            }
            Names.checkId(row.getId());
            Sample sample = Sample.newBuilder()
                    .setModel(request.getModel())
                    .setKey(request.getKey())
                    .setId(row.getId())
                    .putAllFeatures(row.getFeaturesMap())
                    .addAllVector(row.getVectorList())
                    .build();
            SampleRecords.checkSize(sample.getSerializedSize());
            answers.add(ScoredSample.newBuilder()
                    .setVersion(response.getVersion())
                    .setPrediction(response.getPredictions(rows.size()))
                    .build());
            rows.add(sample);
        }
        var unused = backend.writes
                .submit(lease, () -> backend.samples.remember(rows, answers))
                .whenComplete((receipt, failure) -> {
                    if (failure != null) {
                        countForgotten(rows.size(), failure);
                    }
                });
    }

    private void countForgotten(int rows, Throwable failure) {
        long total = forgottenRows.addAndGet(rows);
        // At each doubling, so that an outage does not flood the log.
        if (Long.highestOneBit(total) > total - rows) {
            LOG.warn(
                    "{} rows have not been remembered, so their labels will find no row: {}",
                    total,
                    Statuses.of(failure).getStatus().getDescription());
        }
    }
}
