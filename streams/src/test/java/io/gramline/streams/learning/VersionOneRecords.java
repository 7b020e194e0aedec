package io.gramline.streams.learning;

import com.google.protobuf.Message;
import io.gramline.streams.topic.Format;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A value of each format as the first release wrote it, and its fields as protobuf text. Never regenerate the file. */
final class VersionOneRecords {
    record Stored(Format<? extends Message> format, byte[] bytes, String fields) {}

    private static final List<Format<? extends Message>> FORMATS = List.of(
            Format.ROUTED,
            Format.COMMAND,
            Format.OUTCOME,
            Format.RECEIPT,
            Format.PROGRESS,
            Format.PARTITION,
            Format.MODEL,
            Format.HEAD,
            Format.TALLY,
            Format.ID,
            Format.CHECKPOINT,
            Format.SNAPSHOT,
            Format.STATUS,
            Format.PARTITION_STATUS,
            Format.PIECE,
            Format.REPLAYED);

    static final List<Stored> ALL = read();

    private VersionOneRecords() {}

    private static List<Stored> read() {
        try {
            Map<String, String[]> byKind =
                    Files.readAllLines(Path.of("src/test/resources/records-version-1.txt")).stream()
                            .map(line -> line.split("\t", -1))
                            .collect(Collectors.toMap(line -> line[0], line -> line));
            return FORMATS.stream()
                    .map(format -> new Stored(
                            format,
                            HexFormat.of().parseHex(byKind.get(format.kind())[1]),
                            byKind.get(format.kind())[2]))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
