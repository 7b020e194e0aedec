package io.gramline.server.http;

import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.gramline.server.GramlineServer;
import io.gramline.server.inference.InferenceApi;
import io.gramline.server.inference.InferenceJson;
import io.gramline.v1.AwaitLearnedRequest;
import io.gramline.v1.CompareRequest;
import io.gramline.v1.ExplainRequest;
import io.gramline.v1.GetModelRequest;
import io.gramline.v1.LearnRequest;
import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.PredictRequest;
import io.grpc.Status;
import io.vertx.core.Future;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The routes that need a running server. Each makes the call that its gRPC twin makes. */
final class ApiRoutes {
    /** A prediction for a body up to this size takes less time than handing it to another thread. */
    private static final int INLINE_BYTES = 4 << 10;

    private ApiRoutes() {}

    static void addV1(Router router, GramlineServer server) {
        router.post("/v1/predict")
                .handler(Bodies.answeredBy((call, body) -> compute(
                        call,
                        body,
                        () -> ApiJson.compact(server.predictions()
                                .predict(ApiJson.parse(body, PredictRequest.newBuilder())
                                        .build())))));
        post(
                router,
                "/v1/explain",
                body -> CompletableFuture.completedFuture(server.predictions()
                        .explain(
                                ApiJson.parse(body, ExplainRequest.newBuilder()).build())));
        post(
                router,
                "/v1/compare",
                body -> CompletableFuture.completedFuture(server.predictions()
                        .compare(
                                ApiJson.parse(body, CompareRequest.newBuilder()).build())));
        post(
                router,
                "/v1/learn",
                body -> server.learning()
                        .learn(ApiJson.parse(body, LearnRequest.newBuilder()).build()));
        post(
                router,
                "/v1/await-learned",
                body -> server.learning()
                        .awaitLearned(ApiJson.parse(body, AwaitLearnedRequest.newBuilder())
                                .build()));
        get(
                router,
                "/v1/models",
                call -> server.models()
                        .listModels(ListModelsRequest.newBuilder()
                                .setPageSize(pageSize(call))
                                .setPageToken(parameter(call, "pageToken"))
                                .build()));
        get(
                router,
                "/v1/models/:model",
                call -> server.models()
                        .getModel(GetModelRequest.newBuilder()
                                .setModel(model(call))
                                .setKey(parameter(call, "key"))
                                .build()));
    }

    static void addV2(Router router, InferenceApi api) {
        InferenceJson json = new InferenceJson(api);
        for (String path : List.of("/v2/models/:model", "/v2/models/:model/versions/:version")) {
            router.get(path)
                    .handler(call ->
                            Replies.send(call.response(), join(call, json.metadata(model(call), version(call)))));
            router.get(path + "/ready")
                    .handler(call -> join(call, api.isReady(model(call), version(call)))
                            .onSuccess(ready -> HttpApi.sendReady(call, ready)));
            router.post(path + "/infer").handler(Bodies.answeredBy((call, body) -> infer(json, call, body)));
        }
    }

    private static Future<String> infer(InferenceJson json, RoutingContext call, ByteString body) {
        String jsonLength = call.request().getHeader(InferenceJson.JSON_LENGTH);
        return compute(call, body, () -> json.infer(model(call), version(call), body, jsonLength))
                .compose(pending -> join(call, pending));
    }

    private static void post(
            Router router, String path, Function<ByteString, CompletableFuture<? extends Message>> api) {
        router.post(path).handler(Bodies.answeredBy((call, body) -> await(call, () -> api.apply(body))));
    }

    private static void get(
            Router router, String path, Function<RoutingContext, CompletableFuture<? extends Message>> api) {
        router.get(path).handler(call -> Replies.send(call.response(), await(call, () -> api.apply(call))));
    }

    /** Parses and prints on a worker, and holds no thread in between. */
    private static Future<String> await(RoutingContext call, Callable<CompletableFuture<? extends Message>> api) {
        return onWorker(call, api)
                .compose(pending -> join(call, pending))
                .compose(response -> onWorker(call, () -> ApiJson.compact(response)));
    }

    private static <T> Future<T> join(RoutingContext call, CompletableFuture<T> pending) {
        if (!pending.isDone()) {
            // Otherwise a wait for a receipt would outlive its caller.
            call.response().closeHandler(closed -> pending.cancel(false));
        }
        return Future.fromCompletionStage(pending, call.vertx().getOrCreateContext());
    }

    private static <T> Future<T> compute(RoutingContext call, ByteString body, Supplier<T> work) {
        return body.size() <= INLINE_BYTES ? Future.succeededFuture(work.get()) : onWorker(call, work::get);
    }

    private static <T> Future<T> onWorker(RoutingContext call, Callable<T> work) {
        return call.vertx().executeBlocking(work, false);
    }

    private static String model(RoutingContext call) {
        return call.pathParam("model");
    }

    private static String version(RoutingContext call) {
        return Objects.requireNonNullElse(call.pathParam("version"), "");
    }

    private static String parameter(RoutingContext call, String name) {
        return call.queryParam(name).stream().findFirst().orElse("");
    }

    private static int pageSize(RoutingContext call) {
        String text = parameter(call, "pageSize");
        Integer size = Ints.tryParse(text.isEmpty() ? "0" : text);
        if (size == null) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("pageSize must be a whole number")
                    .asRuntimeException();
        }
        return size;
    }
}
