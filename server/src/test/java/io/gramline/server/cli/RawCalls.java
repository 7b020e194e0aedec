package io.gramline.server.cli;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** gRPC calls of any method, with any bytes. */
public final class RawCalls {
    private static final MethodDescriptor.Marshaller<byte[]> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream message) {
            try {
                return message.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };

    /** A call that has begun. It reads no reply until it is asked to. */
    public record Open(ClientCall<byte[], byte[]> call, CompletableFuture<Status> end) {
        public Open send(byte[] message) {
            call.sendMessage(message);
            return this;
        }

        public Status finish() {
            call.halfClose();
            call.request(Integer.MAX_VALUE);
            return end.join();
        }
    }

    private RawCalls() {}

    public static ManagedChannel channel(String address) {
        return Grpc.newChannelBuilder(address, InsecureChannelCredentials.create())
                .maxInboundMessageSize(Integer.MAX_VALUE)
                .build();
    }

    public static Open open(io.grpc.Channel channel, MethodDescriptor<?, ?> method) {
        Open open = new Open(
                channel.newCall(
                        method.toBuilder(BYTES, BYTES)
                                .setType(MethodDescriptor.MethodType.UNKNOWN)
                                .build(),
                        CallOptions.DEFAULT.withDeadlineAfter(90, TimeUnit.SECONDS)),
                new CompletableFuture<>());
        open.call()
                .start(
                        new ClientCall.Listener<>() {
                            @Override
                            public void onClose(Status status, Metadata trailers) {
                                open.end().complete(status);
                            }
                        },
                        new Metadata());
        return open;
    }

    public static Status call(io.grpc.Channel channel, MethodDescriptor<?, ?> method, byte[] message) {
        return open(channel, method).send(message).finish();
    }
}
