package io.gramline.server.grpc;

import io.gramline.inference.GRPCInferenceServiceGrpc;
import io.gramline.server.access.Scope;
import io.grpc.MethodDescriptor;
import io.grpc.health.v1.HealthGrpc;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each gRPC method asks of its caller. One that is not listed needs the admin scope. */
final class Permissions {
    private static final Set<MethodDescriptor<?, ?>> PROBES = Set.of(
            HealthGrpc.getCheckMethod(),
            HealthGrpc.getWatchMethod(),
            GRPCInferenceServiceGrpc.getServerLiveMethod(),
            GRPCInferenceServiceGrpc.getServerReadyMethod());

    private Permissions() {}

    static boolean isProbe(MethodDescriptor<?, ?> method) {
        return PROBES.contains(method);
    }

    /** Null if any token will do. */
    static @Nullable Scope scope(MethodDescriptor<?, ?> method) {
        return switch (String.valueOf(method.getBareMethodName())) {
            case "Predict", "StreamPredict", "Explain", "Compare", "Inspect", "ModelInfer" -> Scope.PREDICT;
            case "Learn", "StreamLearn", "AwaitLearned" -> Scope.LEARN;
            case "GetModel", "ListModels", "ListKeys", "ListVersions", "GetHistory" -> null;
            case "ModelReady", "ModelMetadata", "ServerMetadata", "ServerReflectionInfo" -> null;
            default -> Scope.ADMIN;
        };
    }
}
