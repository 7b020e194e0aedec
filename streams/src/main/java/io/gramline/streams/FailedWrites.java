package io.gramline.streams;

import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.errors.ErrorHandlerContext;
import org.apache.kafka.streams.errors.ProductionExceptionHandler;

/**
 * Ends the stream thread when any write fails. After a timeout Kafka Streams would call the one task corrupted and
 * commit the others, in a transaction that also holds part of that task's writes. {@link FailStop} cannot prevent
 * that when the write comes from the store's cache, outside any processor.
 */
public final class FailedWrites implements ProductionExceptionHandler {
    @Override
    public Response handleError(ErrorHandlerContext context, ProducerRecord<byte[], byte[]> record, Exception failure) {
        return Response.fail();
    }

    @Override
    public void configure(Map<String, ?> settings) {}
}
