package io.gramline.server.table;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.text.Normalizer;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads categories or classes, so that {@code OSLO} is the {@code Oslo} of the model or of the first rows. */
final class WordColumn {
    /** A spelling is a slip if another comes this many times as often. */
    private static final int SLIP_RATIO = 5;

    private static final int MOST_NOTES = 3;

    private final String name;
    private final Set<String> usual = new HashSet<>();
    private final Map<String, List<String>> usualByFolded = new HashMap<>();
    private final Set<String> noted = new HashSet<>();

    /** With no words given, every cell stays as typed. */
    WordColumn(String name, List<String> inModel, List<String> inFirstRows) {
        this.name = name;
        usual.addAll(inModel);
        usualByFolded.putAll(inModel.stream().collect(groupingBy(WordColumn::fold)));
        inFirstRows.stream()
                .collect(groupingBy(WordColumn::fold, groupingBy(word -> word, counting())))
                .forEach((folded, counts) -> {
                    List<String> common = withoutSlips(counts);
                    if (common.size() > 1 || !usualByFolded.containsKey(folded)) {
                        usualByFolded.put(folded, common);
                    }
                });
        usualByFolded.values().stream().filter(alike -> alike.size() == 1).forEach(usual::addAll);
    }

    private static List<String> withoutSlips(Map<String, Long> counts) {
        long most = Collections.max(counts.values());
        return counts.entrySet().stream()
                .filter(spelling -> spelling.getValue() * SLIP_RATIO > most)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    private static String fold(String word) {
        String plain = Normalizer.normalize(word, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
        return plain.endsWith(".") ? plain.substring(0, plain.length() - 1) : plain;
    }

    String read(String cell, long line, Consumer<String> notes) {
        if (usualByFolded.isEmpty() || usual.contains(cell)) {
            return cell;
        }
        String folded = fold(cell);
        List<String> alike = usualByFolded.getOrDefault(folded, List.of());
        if (alike.isEmpty()) {
            return cell;
        }
        if (noted.size() < MOST_NOTES && noted.add(folded)) {
            notes.accept("line " + line + ", column " + Cells.quote(name) + ": " + Cells.quote(cell)
                    + (alike.size() == 1
                            ? " is read as " + Cells.quote(alike.get(0)) + "; train with --categorical if they differ"
                            : " stays as typed, since these are all in use and may differ: " + Cells.list(alike)));
        }
        return alike.size() == 1 ? alike.get(0) : cell;
    }
}
