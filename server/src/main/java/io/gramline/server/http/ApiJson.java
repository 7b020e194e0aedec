package io.gramline.server.http;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import com.google.protobuf.util.JsonFormat;
import io.gramline.streams.routing.JsonMessages;
import io.grpc.Status;
import java.io.IOException;

/** The API's messages as JSON: protobuf's mapping, with zeros written out. */
public final class ApiJson {
    private static final JsonFormat.Printer INDENTED = JsonFormat.printer().alwaysPrintFieldsWithNoPresence();
    private static final JsonFormat.Printer COMPACT = INDENTED.omittingInsignificantWhitespace();
    private static final int LONGEST_FAULT = 300;

    private ApiJson() {}

    public static String indented(MessageOrBuilder message) {
        return print(INDENTED, message);
    }

    public static String compact(MessageOrBuilder message) {
        return print(COMPACT, message);
    }

    private static String print(JsonFormat.Printer printer, MessageOrBuilder message) {
        try {
            return printer.print(message);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException(e);
        }
    }

    static <B extends Message.Builder> B parse(ByteString json, B builder) {
        try {
            JsonMessages.merge(json, builder);
            return builder;
        } catch (IOException e) {
            String fault = String.valueOf(e.getMessage());
            throw Status.INVALID_ARGUMENT
                    .withDescription("the body is not a JSON "
                            + builder.getDescriptorForType().getName() + ": "
                            + fault.substring(0, Math.min(LONGEST_FAULT, fault.length())))
                    .asRuntimeException();
        }
    }
}
