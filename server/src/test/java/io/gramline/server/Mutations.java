package io.gramline.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Inputs a few edits away from valid ones, which reach further into a decoder than noise does. */
public final class Mutations {
    private static final Pattern PIECE = Pattern.compile("\"[^\"]*\"|[\\w.-]+|.", Pattern.DOTALL);
    private static final List<String> ODD = List.of(
            "",
            "null",
            "true",
            "0",
            "-1",
            "1e300",
            "-1e300",
            "1e999",
            "1e-320",
            "1e999999999",
            "2147483648",
            "9223372036854775808",
            "NaN",
            "Infinity",
            "\"NaN\"",
            "\"Infinity\"",
            "\"1e999\"",
            "\"\"",
            "\"x\"",
            "\"\\ud800\"",
            "\"" + "n".repeat(2_000) + "\"",
            "[]",
            "{}",
            "[[]]",
            "[null]",
            "{\"a\":{}}",
            "[".repeat(400),
            "\"",
            "'",
            "\\",
            ",",
            ";",
            ":",
            "\t",
            "\n",
            "\r",
            "\0",
            "\377",
            "%",
            "#",
            "/*",
            "31/02/2024",
            "25:61",
            "1,234");

    private Mutations() {}

    /** Each character of a seed is a byte. */
    public static Arbitrary<byte[]> of(String... seeds) {
        return Arbitraries.randomValue(random -> {
            String input = seeds[random.nextInt(seeds.length)];
            for (int edits = 1 + random.nextInt(3); edits > 0 && !input.isEmpty(); edits--) {
                input = edit(input, random);
            }
            return input.getBytes(ISO_8859_1);
        });
    }

    private static String edit(String input, Random random) {
        int at = random.nextInt(input.length());
        List<String> pieces = new ArrayList<>(
                PIECE.matcher(input).results().map(MatchResult::group).toList());
        int[] words = IntStream.range(0, pieces.size())
                .filter(i -> pieces.get(i).matches("(?s)[\"\\w].*"))
                .toArray();
        String odd = ODD.get(random.nextInt(ODD.size()));
        int kind = random.nextInt(words.length == 0 ? 4 : 10);
        if (kind >= 4) {
            pieces.set(
                    words[random.nextInt(words.length)],
                    kind == 4 ? pieces.get(words[random.nextInt(words.length)]) : odd);
            return String.join("", pieces);
        }
        return input.substring(0, at)
                + switch (kind) {
                    case 0 -> "";
                    case 1 -> odd + input.substring(at);
                    default -> (char) random.nextInt(256) + input.substring(at + 1);
                };
    }
}
