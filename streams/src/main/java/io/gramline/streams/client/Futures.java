package io.gramline.streams.client;

import io.gramline.streams.RefusedException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits on Kafka and the learners, and turns their silence into a refusal. */
final class Futures {
    private static final Duration KAFKA_PATIENCE = Duration.ofSeconds(45);

    private Futures() {}

    static <T> T fromKafka(Future<T> future) {
        return await(future, KAFKA_PATIENCE, "Kafka does not answer");
    }

    static <T> T await(Future<T> future, Duration patience, String silence) {
        try {
            return future.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw kafkaFailed(e.getCause() == null ? e : e.getCause());
        } catch (TimeoutException e) {
            throw new RefusedException(RefusedException.Code.UNAVAILABLE, silence, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RefusedException(RefusedException.Code.UNAVAILABLE, "the server is stopping", e);
        } finally {
            future.cancel(false);
        }
    }

    static RefusedException kafkaFailed(Throwable cause) {
        return new RefusedException(RefusedException.Code.UNAVAILABLE, "Kafka failed: " + cause.getMessage(), cause);
    }
}
