package io.gramline.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gramline.core.sample.InvalidInputException;
import io.gramline.server.Mutations;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TokensTest {
    private static final String FIRST = "SECRET-0123456789";
    private static final String SECOND = "SECRET/abcdefghi==";

    @Example
    void filesAreReadAsPeopleSaveThem() {
        for (String text : List.of(
                "predict,learn %s\nadmin %s",
                "\uFEFF# tokens\r\n\r\n Predict, Learn\t%s  # the app; ours\r\nADMIN %s\r\n",
                "predict learn %s; admin %s;")) {
            Tokens tokens = Tokens.parse(text.formatted(FIRST, SECOND));
            assertThat(tokens.grant(Tokens.header("\uFEFF" + FIRST + "\r\n")).scopes())
                    .containsExactlyInAnyOrder(Scope.PREDICT, Scope.LEARN);
            assertThat(tokens.grant("bearer " + SECOND).scopes()).containsExactly(Scope.ADMIN);
        }
    }

    @Example
    void aFileWithNoTokenDoesNotOpenTheServer() {
        assertThatThrownBy(() -> Tokens.parse("# none yet\n")).hasMessageContaining("no token");
    }

    @Provide
    Arbitrary<String> files() {
        return Mutations.of("predict,learn " + FIRST + " # app\nadmin " + SECOND)
                .map(bytes -> new String(bytes, UTF_8));
    }

    @Property(seed = "1")
    void aFileGivesTokensOrARefusalThatKeepsTheSecret(@ForAll("files") String text) {
        try {
            assertThat(Tokens.parse(text).areRequired()).isTrue();
        } catch (InvalidInputException refusal) {
            assertThat(refusal).hasMessageContaining("token").hasMessageNotContaining("SECRET");
        }
    }

    @Provide
    Arbitrary<String> headers() {
        return Mutations.of("Bearer " + FIRST)
                .map(bytes -> new String(bytes, UTF_8))
                .filter(header -> !header.matches("(?i:bearer) \\s*" + FIRST + "\\p{javaWhitespace}*"));
    }

    @Property(seed = "2")
    void anyOtherHeaderIsRefused(@ForAll("headers") String header) {
        assertThatThrownBy(() -> Tokens.parse("admin " + FIRST).grant(header))
                .hasMessageStartingWith("UNAUTHENTICATED")
                .hasMessageNotContaining("SECRET");
    }
}
