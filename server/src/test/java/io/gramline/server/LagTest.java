package io.gramline.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.gramline.v1.ListModelsRequest;
import io.gramline.v1.ListModelsResponse;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LagTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static void awaitLag(TestClient client, long samples) {
        await().atMost(TestClient.PATIENCE).untilAsserted(() -> {
            ListModelsResponse models = client.models().listModels(ListModelsRequest.getDefaultInstance());
            assertThat(models.hasLagSamples()).isTrue();
            assertThat(models.getLagSamples()).isEqualTo(samples);
        });
    }

    @Test
    void aPredictorCountsWhatWaitsForALearnerAndNotWhatWasAborted() throws Exception {
        SERVER.client().create("m", Samples.FIXED);
        SERVER.client().learn(Samples.stream("m", "", 50, 1));
        try (GramlineServer predictor = SERVER.startAnother(ServerOptions.Role.PREDICT, true);
                TestClient client = new TestClient(predictor)) {
            awaitLag(client, 0);
            SERVER.stop();
            client.send(Samples.stream("m", "a", 70, 2));
            client.send(Samples.stream("m", "b", 30, 3));
            try (Producer<byte[], byte[]> producer = SERVER.clients().transactionalProducer("lag-test")) {
                producer.initTransactions();
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(SERVER.topics().samplesJson(), new byte[1]))
                        .get();
                producer.abortTransaction();
            }
            awaitLag(client, 100);

            SERVER.start(true);
            awaitLag(client, 0);
            client.awaitInfo("m", info -> info.getKeys() == 2);
        }
    }
}
