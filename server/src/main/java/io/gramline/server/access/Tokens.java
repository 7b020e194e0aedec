package io.gramline.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.gramline.core.sample.InvalidInputException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The bearer tokens that a server accepts. No message here quotes its input, any word of which may be a secret. */
public final class Tokens {
    /** Lets every caller do everything. */
    public static final Tokens NONE = new Tokens(List.of());

    private static final int SHORTEST = 16;
    private static final int LONGEST = 1024;
    private static final Pattern TOKEN = Pattern.compile("[\\w.~+/=-]{" + SHORTEST + "," + LONGEST + "}");
    private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace().or(CharMatcher.anyOf(",\uFEFF")))
            .omitEmptyStrings();
    private static final String BEARER = "Bearer ";

    private record Entry(byte[] token, Grant grant) {}

    private final List<Entry> entries;

    private Tokens(List<Entry> entries) {
        this.entries = entries;
    }

    /** Reads entries such as {@code predict,learn TOKEN}, between line ends or semicolons. A # starts a comment. */
    public static Tokens parse(String text) {
        List<Entry> entries = new ArrayList<>();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            for (String written :
                    Splitter.on(';').split(Splitter.on('#').splitToList(line).get(0))) {
                List<String> words = WORDS.splitToList(written);
                try {
                    if (!words.isEmpty()) {
                        entries.add(entry(words, entries));
                    }
                } catch (InvalidInputException e) {
                    throw new InvalidInputException("line " + number + ": " + e.getMessage());
                }
            }
        }
        if (entries.isEmpty()) {
            throw new InvalidInputException("there is no token; expected a line such as 'predict,learn TOKEN'");
        }
        return new Tokens(entries);
    }

    private static Entry entry(List<String> words, List<Entry> earlier) {
        Set<Scope> scopes =
                words.subList(0, words.size() - 1).stream().map(Tokens::scope).collect(Collectors.toSet());
        if (scopes.isEmpty()) {
            throw badScopes();
        }
        byte[] token = checked(words.get(words.size() - 1)).getBytes(UTF_8);
        if (earlier.stream().anyMatch(entry -> Arrays.equals(entry.token(), token))) {
            throw new InvalidInputException("this token is listed twice; give all its scopes in one place");
        }
        return new Entry(token, new Grant(scopes));
    }

    private static Scope scope(String word) {
        return Arrays.stream(Scope.values())
                .filter(scope -> scope.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(Tokens::badScopes);
    }

    private static InvalidInputException badScopes() {
        return new InvalidInputException(
                "expected scopes (monitor, predict, learn or admin) and then one token, in UTF-8");
    }

    /** The {@code authorization} header for a client's token, as a file or a variable holds it. */
    public static String header(String text) {
        return BEARER + checked(String.join(" ", WORDS.split(text)));
    }

    private static String checked(String token) {
        if (!TOKEN.matcher(token).matches()) {
            throw new InvalidInputException("a token is one word of " + SHORTEST + " to " + LONGEST
                    + " letters, digits or -._~+/= signs; 'openssl rand -hex 24' makes one");
        }
        return token;
    }

    public boolean areRequired() {
        return !entries.isEmpty();
    }

    /** What an {@code authorization} header allows. The time taken tells nothing of any token. */
    public Grant grant(@Nullable String header) {
        if (entries.isEmpty()) {
            return Grant.EVERYTHING;
        }
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw unauthenticated("this server needs a token, in the header 'authorization: Bearer TOKEN'");
        }
        byte[] given = header.substring(BEARER.length()).strip().getBytes(UTF_8);
        Grant found = null;
        for (Entry entry : entries) {
            if (MessageDigest.isEqual(given, entry.token())) {
                found = entry.grant();
            }
        }
        if (found == null) {
            throw unauthenticated("the token is not one of this server's");
        }
        return found;
    }

    private static StatusRuntimeException unauthenticated(String reason) {
        return Status.UNAUTHENTICATED.withDescription(reason).asRuntimeException();
    }
}
