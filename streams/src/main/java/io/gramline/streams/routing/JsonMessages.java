package io.gramline.streams.routing;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.io.StringReader;

/** Reads protobuf's JSON mapping. */
public final class JsonMessages {
    private static final JsonFormat.Parser PARSER = JsonFormat.parser();

    private JsonMessages() {}

    /** Refuses text after the first value, which protobuf's parser alone would drop without a word. */
    public static void merge(String json, Message.Builder message) throws IOException {
        PARSER.merge(json, message);
        JsonReader reader = new JsonReader(new StringReader(json));
        reader.setStrictness(Strictness.LENIENT);
        reader.skipValue();
        if (reader.peek() != JsonToken.END_DOCUMENT) {
            throw new IOException("more follows the first JSON object; send one at a time");
        }
    }
}
