package io.gramline.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gramline.core.sample.InvalidInputException;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;

/** Page sizes and tokens. A token holds the name that its page starts from. */
final class Paging {
    /** A page ends once it is this large, which keeps it under the 4 MiB that gRPC clients take by default. */
    static final int BYTES = 1 << 20;

    private static final int DEFAULT_SIZE = 100;
    private static final int MAX_SIZE = 1000;

    private Paging() {}

    static int size(int asked) {
        if (asked < 0 || asked > MAX_SIZE) {
            throw new InvalidInputException("page_size must be from 1 to " + MAX_SIZE + ", not " + asked);
        }
        return asked == 0 ? DEFAULT_SIZE : asked;
    }

    static String name(String token) {
        try {
            return new String(Base64.getUrlDecoder().decode(token), UTF_8);
        } catch (IllegalArgumentException e) {
            throw badToken();
        }
    }

    static long offset(String token) {
        if (!token.matches("\\d{0,18}")) {
            throw badToken();
        }
        return token.isEmpty() ? 0 : Long.parseLong(token);
    }

    /** The token of what lies beyond a page; the list holds one item more than the page if there is any. */
    static <T> String next(List<T> items, int size, Function<T, String> name) {
        return items.size() <= size
                ? ""
                : Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(name.apply(items.get(size)).getBytes(UTF_8));
    }

    private static InvalidInputException badToken() {
        return new InvalidInputException("page_token is not a next_page_token of this call");
    }
}
