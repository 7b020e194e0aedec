package io.gramline.streams.topic;

import io.gramline.core.codec.StoredFormatException;
import io.gramline.streams.RefusedException;
import io.gramline.streams.v1.Mark;
import io.gramline.streams.v1.Marks;
import io.gramline.streams.v1.Position;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** For each learner partition, the last source records that were sent its way. Thread-safe. */
public final class Receipt {
    private final Map<Integer, Positions> byDestination = new TreeMap<>();

    public synchronized void add(int destination, Position position) {
        byDestination
                .computeIfAbsent(destination, unused -> new Positions(List.of()))
                .advance(position);
    }

    public void addAll(List<Mark> marks) {
        marks.forEach(mark -> add(mark.getDestination(), mark.getPosition()));
    }

    public synchronized List<Mark> marks() {
        List<Mark> marks = new ArrayList<>();
        byDestination.forEach((destination, positions) -> positions
                .toList()
                .forEach(position -> marks.add(Mark.newBuilder()
                        .setDestination(destination)
                        .setPosition(position)
                        .build())));
        return marks;
    }

    public String encode() {
        byte[] bytes =
                Format.RECEIPT.write(Marks.newBuilder().addAllMarks(marks()).build());
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    /** The marks of a receipt that this cluster gave out. */
    public static List<Mark> decode(String text, Layout layout) {
        List<Mark> marks;
        try {
            marks = Format.RECEIPT.read(Base64.getUrlDecoder().decode(text)).getMarksList();
        } catch (IllegalArgumentException | StoredFormatException e) {
            throw new RefusedException(
                    RefusedException.Code.INVALID_ARGUMENT, "the receipt is not one that Learn returned", e);
        }
        for (Mark mark : marks) {
            if (mark.getDestination() < 0
                    || mark.getDestination() >= layout.partitions()
                    || !layout.topicIds().containsValue(mark.getPosition().getTopicId())) {
                throw new RefusedException(
                        RefusedException.Code.INVALID_ARGUMENT, "the receipt is from another cluster");
            }
        }
        return marks;
    }
}
