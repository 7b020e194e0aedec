package io.gramline.server;

import static io.gramline.server.Samples.FIXED;
import static io.gramline.server.Samples.assertPredicts;
import static io.gramline.server.Samples.learnt;
import static io.gramline.server.Samples.stream;
import static io.gramline.server.TestClient.assertFails;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.gramline.v1.ListKeysRequest;
import io.gramline.v1.ListKeysResponse;
import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.ListModelsResponse;
import io.gramline.v1.ModelInfo;
import io.gramline.v1.PredictResponse;
import io.gramline.v1.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class KeysTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final TestClient client = SERVER.client();

    @Test
    void eachKeyHasItsOwnLearnerAndIsListedInPages() {
        client.create("stores", FIXED);
        List<String> keys = IntStream.range(10, 35).mapToObj(i -> "oslo/" + i).toList();
        client.learn(keys.stream()
                .flatMap(key -> stream("stores", key, 20, key.hashCode()).stream())
                .toList());

        for (String key : keys) {
            assertPredicts(client.predict("stores", key), learnt(FIXED, stream("stores", key, 20, key.hashCode())));
        }
        assertFails(NOT_FOUND, "key 'bergen'", () -> client.predict("stores", "bergen"));
        assertFails(NOT_FOUND, "such as 'oslo/10'", () -> client.predict("stores", ""));
        assertThat(client.info("stores", "").getKeys()).isEqualTo(25);

        List<String> listed = new ArrayList<>();
        ListKeysRequest.Builder request =
                ListKeysRequest.newBuilder().setModel("stores").setPageSize(10);
        for (int expected : List.of(10, 10, 5)) {
            ListKeysResponse page = client.models().listKeys(request.build());
            assertThat(page.getKeysCount()).isEqualTo(expected);
            page.getKeysList().forEach(info -> listed.add(info.getKey()));
            request.setPageToken(page.getNextPageToken());
        }
        assertThat(listed).isEqualTo(keys);
        assertThat(request.getPageToken()).isEmpty();

        client.delete("stores", "oslo/12");
        assertFails(NOT_FOUND, "'oslo/12'", () -> client.predict("stores", "oslo/12"));
        assertThat(client.info("stores", "").getSamplesLearned()).isEqualTo(24 * 20);
    }

    @Test
    void modelsAreListedInPages() {
        List.of("a1", "a2", "a3").forEach(model -> client.create(model, FIXED));

        ListModelsRequest.Builder request = ListModelsRequest.newBuilder().setPageSize(2);
        ListModelsResponse first = client.models().listModels(request.build());
        ListModelsResponse second = client.models()
                .listModels(request.setPageToken(first.getNextPageToken()).build());

        assertThat(first.getModelsList()).map(ModelInfo::getModel).containsExactly("a1", "a2");
        assertThat(second.getModels(0).getModel()).isEqualTo("a3");
    }

    @Test
    void aFallbackLearnsFromAllKeysAndAnswersForNewOnes() {
        client.create("pooled", FIXED.toBuilder().setFallback(true).build());
        List<Sample> samples = IntStream.range(0, 8)
                .boxed()
                .flatMap(i -> stream("pooled", "k" + i, 7, i).stream())
                .toList();
        client.learn(samples);

        PredictResponse unknown = client.predict("pooled", "new");
        assertThat(unknown.getFallback()).isTrue();
        assertPredicts(unknown, learnt(FIXED, samples));
        assertThat(client.predict("pooled", "k3").getFallback()).isFalse();
    }
}
