package io.gramline.server.http;

import com.google.protobuf.Message;
import io.gramline.server.GramlineServer;
import io.gramline.server.access.Scope;
import io.gramline.server.api.ModelApi;
import io.gramline.server.api.PredictionApi;
import io.gramline.server.inference.InferenceApi;
import io.gramline.server.inference.InferenceJson;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.CompareRequest;
import io.gramline.v1.ExplainRequest;
import io.gramline.v1.GetHistoryRequest;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.InspectRequest;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.ListDeadLettersRequest;
import io.gramline.v1.ListKeysRequest;
import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.ListVersionsRequest;
import io.gramline.v1.PredictRequest;
import io.vertx.core.Future;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The routes that need a running server. Each makes the call that its gRPC twin makes, and needs the same scope. */
record ApiRoutes(Router router, Admission admission) {
    /** A prediction for a body up to this size takes less time than handing it to another thread. */
    private static final int INLINE_BYTES = 4 << 10;

    void addV1(GramlineServer server) {
        PredictionApi predictions = server.predictions();
        router.post("/v1/predict")
                .handler(admission.to(
                        Scope.PREDICT,
                        exchange -> compute(
                                exchange,
                                () -> ApiJson.compact(predictions.predict(
                                        exchange.parse(PredictRequest.newBuilder())
                                                .build(),
                                        exchange.caller)))));
        study(
                "/v1/explain",
                exchange -> predictions.explain(
                        exchange.parse(ExplainRequest.newBuilder()).build(), exchange.caller));
        study(
                "/v1/compare",
                exchange -> predictions.compare(
                        exchange.parse(CompareRequest.newBuilder()).build(), exchange.caller));
        study(
                "/v1/inspect",
                exchange -> predictions.inspect(
                        exchange.parse(InspectRequest.newBuilder()).build(), exchange.caller));
        post(
                "/v1/learn",
                exchange -> server.learning()
                        .learn(exchange.parse(LearnRequest.newBuilder()).build(), exchange.caller));
        post(
                "/v1/await-learned",
                exchange -> server.learning()
                        .awaitLearned(
                                exchange.parse(AwaitLearnedRequest.newBuilder()).build()));
        get(
                "/v1/dead-letters",
                Scope.ADMIN,
                query -> server.learning()
                        .listDeadLetters(ListDeadLettersRequest.newBuilder()
                                .setModel(query.text("model"))
                                .setKey(query.text("key"))
                                .setNewest(query.flag("newest"))
                                .setPageSize(query.number("pageSize"))
                                .setPageToken(query.text("pageToken"))
                                .build()));
        addDescriptions(server.models());
    }

    private void addDescriptions(ModelApi models) {
        get(
                "/v1/models",
                null,
                query -> models.listModels(ListModelsRequest.newBuilder()
                        .setPageSize(query.number("pageSize"))
                        .setPageToken(query.text("pageToken"))
                        .build()));
        // A browser cannot put every name in a path: it takes ".." out.
        for (String path : List.of("/v1/models/:model", "/v1/model")) {
            get(
                    path,
                    null,
                    query -> models.getModel(GetModelRequest.newBuilder()
                            .setModel(query.text("model"))
                            .setKey(query.text("key"))
                            .build()));
        }
        get(
                "/v1/keys",
                null,
                query -> models.listKeys(ListKeysRequest.newBuilder()
                        .setModel(query.text("model"))
                        .setContains(query.text("contains"))
                        .setPageSize(query.number("pageSize"))
                        .setPageToken(query.text("pageToken"))
                        .build()));
        get(
                "/v1/versions",
                null,
                query -> models.listVersions(ListVersionsRequest.newBuilder()
                        .setModel(query.text("model"))
                        .setKey(query.text("key"))
                        .build()));
        get(
                "/v1/history",
                null,
                query -> models.getHistory(GetHistoryRequest.newBuilder()
                        .setModel(query.text("model"))
                        .setKey(query.text("key"))
                        .build()));
    }

    void addV2(InferenceApi api) {
        InferenceJson json = new InferenceJson(api);
        for (String path : List.of("/v2/models/:model", "/v2/models/:model/versions/:version")) {
            router.get(path)
                    .handler(admission.to(
                            null,
                            exchange -> exchange.join(json.metadata(model(exchange.call), version(exchange.call)))));
            router.get(path + "/ready")
                    .handler(admission.to(
                            null,
                            exchange -> exchange.join(api.isReady(model(exchange.call), version(exchange.call)))
                                    .map(ready -> Replies.readiness(exchange.call.response(), ready))));
            router.post(path + "/infer").handler(admission.to(Scope.PREDICT, exchange -> infer(json, exchange)));
        }
    }

    private static Future<String> infer(InferenceJson json, Exchange exchange) {
        RoutingContext call = exchange.call;
        String jsonLength = call.request().getHeader(InferenceJson.JSON_LENGTH);
        return compute(
                        exchange,
                        () -> json.infer(model(call), version(call), exchange.body, jsonLength, exchange.caller))
                .compose(exchange::join);
    }

    /** A call that looks into a model, and so always takes a worker. */
    private void study(String path, Function<Exchange, Message> api) {
        router.post(path)
                .handler(admission.to(
                        Scope.PREDICT, exchange -> exchange.onWorker(() -> ApiJson.compact(api.apply(exchange)))));
    }

    /** Parses on a worker. The reply is printed where no full queue can refuse it, since Kafka has the samples by then. */
    private void post(String path, Function<Exchange, CompletableFuture<? extends Message>> api) {
        router.post(path)
                .handler(admission.to(
                        Scope.LEARN,
                        exchange -> exchange.onWorker(() -> api.apply(exchange))
                                .compose(pending -> exchange.join(pending))
                                .map(ApiJson::compact)));
    }

    private void get(String path, @Nullable Scope scope, Function<Query, CompletableFuture<? extends Message>> api) {
        router.get(path)
                .handler(admission.to(
                        scope,
                        exchange -> exchange.join(api.apply(new Query(exchange.call)))
                                .compose(response -> exchange.onWorker(() -> {
                                    String json = ApiJson.compact(response);
                                    exchange.caller.lease().take(json.length());
                                    return json;
                                }))));
    }

    private static <T> Future<T> compute(Exchange exchange, Supplier<T> work) {
        return exchange.body.size() <= INLINE_BYTES ? Future.succeededFuture(work.get()) : exchange.onWorker(work::get);
    }

    private static String model(RoutingContext call) {
        return call.pathParam("model");
    }

    private static String version(RoutingContext call) {
        return Objects.requireNonNullElse(call.pathParam("version"), "");
    }
}
