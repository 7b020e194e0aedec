package io.gramline.server.grpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.reflection.v1.FileDescriptorResponse;
import io.grpc.reflection.v1.ServerReflectionResponse;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Adds each field's JSON name to what reflection returns. Java's descriptors leave it out, and grpcurl then prints
 * {@code samples_learned} where every other interface has {@code samplesLearned}.
 */
final class JsonNames implements ServerInterceptor {
    private static final Pattern WORD_START = Pattern.compile("_(.)");

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        ServerCall<Q, R> naming = new SimpleForwardingServerCall<>(call) {
            @Override
            public void sendMessage(R response) {
                // Both versions of the service have the same bytes on the wire.
                ByteString named = named(((Message) response).toByteString());
                super.sendMessage(getMethodDescriptor().parseResponse(named.newInput()));
            }
        };
        return next.startCall(naming, headers);
    }

    private static ByteString named(ByteString bytes) {
        try {
            ServerReflectionResponse.Builder response = ServerReflectionResponse.parseFrom(bytes).toBuilder();
            if (response.hasFileDescriptorResponse()) {
                FileDescriptorResponse.Builder files = response.getFileDescriptorResponseBuilder();
                for (int i = 0; i < files.getFileDescriptorProtoCount(); i++) {
                    FileDescriptorProto.Builder file =
                            FileDescriptorProto.parseFrom(files.getFileDescriptorProto(i)).toBuilder();
                    file.getMessageTypeBuilderList().forEach(JsonNames::name);
                    files.setFileDescriptorProto(i, file.build().toByteString());
                }
            }
            return response.build().toByteString();
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void name(DescriptorProto.Builder message) {
        for (FieldDescriptorProto.Builder field : message.getFieldBuilderList()) {
            if (!field.hasJsonName()) {
                field.setJsonName(WORD_START
                        .matcher(field.getName())
                        .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT)));
            }
        }
        message.getNestedTypeBuilderList().forEach(JsonNames::name);
    }
}
