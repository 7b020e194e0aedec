package io.gramline.server;

import static io.gramline.server.Samples.FIXED;
import static io.gramline.server.Samples.assertPredicts;
import static io.gramline.server.Samples.learnt;
import static io.gramline.server.Samples.stream;
import static io.gramline.server.TestClient.assertFails;
import static io.grpc.Status.Code.ALREADY_EXISTS;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import com.google.protobuf.FieldMask;
import com.google.protobuf.util.Values;
import io.gramline.core.codec.ExportReader;
import io.gramline.core.model.Model;
import io.gramline.core.sample.Row;
import io.gramline.v1.ExportModelRequest;
import io.gramline.v1.ImportModelRequest;
import io.gramline.v1.ListVersionsRequest;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.ModelServiceGrpc;
import io.gramline.v1.ModelSettings;
import io.gramline.v1.PinVersionRequest;
import io.gramline.v1.Policy;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.RollBackRequest;
import io.gramline.v1.Sample;
import io.gramline.v1.Scaling;
import io.gramline.v1.Task;
import io.gramline.v1.UnpinVersionRequest;
import io.gramline.v1.UpdateModelRequest;
import io.gramline.v1.VersionInfo;
import io.grpc.Status;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class VersionsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final TestClient client = SERVER.client();

    private static List<Sample> poison(String model) {
        return stream(model, "", 400, 99).stream()
                .map(sample -> sample.toBuilder().setLabel(Values.of(50)).build())
                .toList();
    }

    private ModelInfo pin(String model, long version) {
        return client.models()
                .pinVersion(PinVersionRequest.newBuilder()
                        .setModel(model)
                        .setVersion(version)
                        .build());
    }

    private ByteString export(String model) {
        List<ByteString> pieces = new ArrayList<>();
        client.models()
                .exportModel(ExportModelRequest.newBuilder().setModel(model).build())
                .forEachRemaining(piece -> pieces.add(piece.getData()));
        return ByteString.copyFrom(pieces);
    }

    private ModelInfo importAs(String model, ByteString file) throws Throwable {
        List<ModelInfo> imported = Responses.to(
                ModelServiceGrpc.newStub(client.channel)::importModel,
                List.of(
                        ImportModelRequest.newBuilder()
                                .setModel(model)
                                .setData(file.substring(0, 10))
                                .build(),
                        ImportModelRequest.newBuilder()
                                .setData(file.substring(10))
                                .build()));
        return imported.get(0);
    }

    @Test
    void aPoisonedModelIsRolledBackAndLearnsOnFromThere() {
        List<Sample> samples = stream("poisoned", "", 400, 1);
        client.create("poisoned", FIXED);
        client.learn(samples.subList(0, 300));
        PredictResponse good = client.predict("poisoned", "");
        client.learn(poison("poisoned"));
        PredictResponse bad = client.predict("poisoned", "");
        assertThat(bad.getPredictions(0).getValue()).isGreaterThan(10);

        client.send(poison("poisoned"));
        ModelInfo info = client.models()
                .rollBack(RollBackRequest.newBuilder()
                        .setModel("poisoned")
                        .setVersion(good.getVersion())
                        .build());

        assertThat(info.getVersion()).isGreaterThan(bad.getVersion());
        assertThat(info.getSamplesLearned()).isEqualTo(300);
        assertPredicts(client.predict("poisoned", ""), learnt(FIXED, samples.subList(0, 300)));
        client.learn(samples.subList(300, 400));
        assertPredicts(client.predict("poisoned", ""), learnt(FIXED, samples));
    }

    @Test
    void aPinHoldsOnEveryPredictorWhileLearningGoesOn() throws Exception {
        List<Sample> samples = stream("pinned", "", 300, 2);
        client.create("pinned", FIXED);
        client.learn(samples.subList(0, 100));
        long version = client.info("pinned", "").getVersion();
        client.learn(samples.subList(100, 200));
        assertFails(NOT_FOUND, "does not keep version 999", () -> pin("pinned", 999));

        assertThat(pin("pinned", version).getPinned()).isTrue();
        client.learn(samples.subList(200, 300));

        Model old = learnt(FIXED, samples.subList(0, 100));
        try (GramlineServer predictor = SERVER.startAnother(ServerOptions.Role.PREDICT, true);
                TestClient other = new TestClient(predictor)) {
            for (TestClient each : List.of(client, other)) {
                assertThat(each.predict("pinned", "").getVersion()).isEqualTo(version);
                assertPredicts(each.predict("pinned", ""), old);
            }
            List<VersionInfo> versions = other.models()
                    .listVersions(
                            ListVersionsRequest.newBuilder().setModel("pinned").build())
                    .getVersionsList();
            assertThat(versions.get(0).getSamplesLearned()).isEqualTo(300);
            assertThat(versions)
                    .filteredOn(VersionInfo::getServed)
                    .map(VersionInfo::getVersion)
                    .containsExactly(version);
            assertPredicts(
                    client.predict("pinned", ""),
                    ExportReader.models(export("pinned").newInput()).get(""));

            assertThat(other.models()
                            .unpinVersion(UnpinVersionRequest.newBuilder()
                                    .setModel("pinned")
                                    .build())
                            .getPinned())
                    .isFalse();
            assertPredicts(other.predict("pinned", ""), learnt(FIXED, samples));
        }
    }

    @Test
    void anExportLoadsInProcessAndImportsToLearnOn() throws Throwable {
        // Large enough for learners and their uncertainty to need several records.
        ModelSettings large =
                FIXED.toBuilder().setPolicy(Policy.POLICY_WINDOW).setBudget(600).build();
        client.create("original", large);
        client.learn(stream("original", "big", 700, 3));
        client.learn(stream("original", "small", 10, 4));
        ByteString file = export("original");

        Map<String, Model> loaded = ExportReader.models(file.newInput());
        assertThat(loaded).containsOnlyKeys("big", "small");
        assertPredicts(client.predict("original", "big"), loaded.get("big"));

        assertFails(ALREADY_EXISTS, "'original'", () -> importAs("", file));
        assertFails(INVALID_ARGUMENT, "not a whole", () -> importAs("copy", file.substring(0, file.size() - 40)));
        ModelInfo copy = importAs("copy", file);
        assertThat(copy.getSamplesLearned()).isEqualTo(710);
        assertThat(copy.getSettings()).isEqualTo(large);
        assertThat(client.info("copy", "big").getVersion())
                .isEqualTo(client.info("original", "big").getVersion());

        List<Sample> longer = stream("copy", "big", 750, 3);
        client.learn(longer.subList(700, 750));
        assertPredicts(client.predict("copy", "big"), learnt(large, longer));
    }

    @Test
    void theManualsExampleLoadsAnExport(@TempDir Path directory) throws Exception {
        client.learn(List.of(Sample.newBuilder()
                .setModel("demand")
                .putFeatures("city", Values.of("Oslo"))
                .putFeatures("temp", Values.of(21.5))
                .setLabel(Values.of(130))
                .build()));
        Path file = Files.write(
                directory.resolve("demand.gramline"), export("demand").toByteArray());

        Map<String, Model> models;
        try (InputStream in = Files.newInputStream(file)) {
            models = ExportReader.models(in);
        }
        Model model = models.get(""); // by key; a model without keys has only the empty one
        double units =
                model.predict(Row.of(Map.of("city", "Oslo", "temp", 21.5))).value();

        assertThat(units).isCloseTo(130, within(1.0));
    }

    @Test
    void settingsChangeOnALiveModel() {
        List<Sample> samples = stream("changed", "", 60, 5);
        client.create("changed", FIXED.toBuilder().setKeptVersions(5).build());
        client.learn(samples);
        UpdateModelRequest.Builder update = UpdateModelRequest.newBuilder().setModel("changed");

        ModelInfo info = client.models()
                .updateModel(update.clone()
                        .setSettings(ModelSettings.newBuilder().setLambda(2))
                        .setUpdateMask(FieldMask.newBuilder().addPaths("lambda").addPaths("kept_versions"))
                        .build());

        ModelSettings changed = FIXED.toBuilder().setLambda(2).build();
        assertThat(info.getSettings()).isEqualTo(changed);
        assertThat(info.getSamplesLearned()).isEqualTo(60);
        assertPredicts(client.predict("changed", ""), learnt(changed, samples));
        assertFails(
                INVALID_ARGUMENT,
                "task",
                () -> client.models()
                        .updateModel(
                                update.setSettings(ModelSettings.newBuilder().setTask(Task.TASK_CLASSIFICATION))
                                        .build()));
    }

    @Test
    void concurrentUpdatesAllTakeEffect() {
        client.create("contended", FIXED);
        client.learn(stream("contended", "", 20, 6));
        List<ModelSettings> changes = Stream.of(
                        ModelSettings.newBuilder().setLambda(2),
                        ModelSettings.newBuilder().setSigma(3),
                        ModelSettings.newBuilder().setKeptVersions(4),
                        ModelSettings.newBuilder().setJoinSeconds(5))
                .map(ModelSettings.Builder::build)
                .toList();

        changes.stream()
                .map(change -> SERVER.server()
                        .models()
                        .updateModel(UpdateModelRequest.newBuilder()
                                .setModel("contended")
                                .setSettings(change)
                                .build()))
                .toList()
                .forEach(CompletableFuture::join);

        ModelSettings.Builder all = FIXED.toBuilder();
        changes.forEach(all::mergeFrom);
        assertThat(client.info("contended", "").getSettings()).isEqualTo(all.build());
    }

    @Test
    void anUpdateTellsOfAKeyThatCannotTakeIt() {
        client.create(
                "misfit", FIXED.toBuilder().setScaling(Scaling.SCALING_AUTO).build());
        client.learn(stream("misfit", "plain", 3, 7));
        client.learn(List.of(stream("misfit", "huge", 1, 7).get(0).toBuilder()
                .setLabel(Values.of(1e120))
                .build()));
        UpdateModelRequest update = UpdateModelRequest.newBuilder()
                .setModel("misfit")
                .setSettings(FIXED)
                .build();

        assertFails(
                Status.Code.FAILED_PRECONDITION,
                "key 'huge' of model 'misfit' keeps its earlier settings: the label is",
                () -> client.models().updateModel(update));

        assertThat(client.info("misfit", "huge").getSettingsProblem()).contains("without scaling");
        assertThat(client.info("misfit", "plain").getSettingsProblem()).isEmpty();
    }
}
