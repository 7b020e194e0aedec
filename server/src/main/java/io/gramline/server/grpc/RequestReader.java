package io.gramline.server.grpc;

import com.google.common.io.ByteStreams;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.gramline.core.sample.InvalidInputException;
import io.gramline.server.limits.Lease;
import io.gramline.server.limits.Weights;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** Parses one method's requests, once there is memory for the result. */
final class RequestReader<Q> {
    private final Descriptor type;
    private final Parser<? extends Message> parser;

    RequestReader(MethodDescriptor<Q, ?> method) {
        var marshaller = (MethodDescriptor.PrototypeMarshaller<Q>) method.getRequestMarshaller();
        Message prototype = (Message) Objects.requireNonNull(marshaller.getMessagePrototype());
        type = prototype.getDescriptorForType();
        parser = DiscardUnknownFieldsParser.wrap(prototype.getParserForType());
    }

    @SuppressWarnings("unchecked")
    Q read(InputStream message, Lease lease) {
        try {
            byte[] bytes;
            if (message instanceof KnownLength) {
                bytes = new byte[message.available()];
                ByteStreams.readFully(message, bytes);
            } else {
                // It is compressed, and gRPC stops it at the largest size.
                bytes = message.readAllBytes();
            }
            lease.take(Weights.ofProtobuf(type, bytes));
            return (Q) parser.parseFrom(bytes);
        } catch (IOException e) {
            throw new InvalidInputException("the message is not a " + type.getFullName() + ": " + e.getMessage());
        }
    }
}
