package io.gramline.streams.snapshot;

import io.gramline.streams.topic.Positions;
import io.gramline.streams.v1.Mark;
import io.gramline.streams.v1.Outcome;
import io.gramline.streams.v1.Progress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets callers wait until this process serves their samples or commands. Thread-safe. Futures complete on the snapshot
 * reader's thread, and cancelling one ends its wait.
 */
public final class Waits {
    private static final class SampleWait {
        final CompletableFuture<Void> done = new CompletableFuture<>();
        List<Mark> marks;
        boolean pooled;

        SampleWait(List<Mark> marks) {
            this.marks = marks;
        }
    }

    private record CommandWait(int partitions, List<Outcome> outcomes, CompletableFuture<List<Outcome>> done) {}

    private record Reached(Positions positions, List<Mark> pooled) {}

    private final Map<Integer, Reached> reached = new HashMap<>();
    private final Set<SampleWait> samples = ConcurrentHashMap.newKeySet();
    private final Map<String, CommandWait> commands = new ConcurrentHashMap<>();

    /** Completes once the marked samples are served or dead-lettered, in the fallbacks that they feed too. */
    public CompletableFuture<Void> untilServed(List<Mark> marks) {
        SampleWait wait = new SampleWait(marks);
        samples.add(wait);
        var unused = wait.done.whenComplete((result, failure) -> samples.remove(wait));
        check(wait);
        return wait.done;
    }

    /** Call it before the command is sent. */
    public CompletableFuture<List<Outcome>> untilApplied(String request, int partitions) {
        CommandWait wait = new CommandWait(partitions, new ArrayList<>(), new CompletableFuture<>());
        commands.put(request, wait);
        var unused = wait.done().whenComplete((result, failure) -> commands.remove(request));
        return wait.done();
    }

    /** The request under which the pieces of an import are refused. */
    public static String ofPieces(String request) {
        return request + "/pieces";
    }

    void progress(int partition, Progress progress) {
        synchronized (this) {
            reached.put(partition, new Reached(new Positions(progress.getPositionsList()), progress.getPooledList()));
        }
        samples.forEach(this::check);
    }

    void outcome(Outcome outcome) {
        CommandWait wait = commands.get(outcome.getRequest());
        if (wait != null) {
            wait.outcomes().add(outcome);
            if (wait.outcomes().size() == wait.partitions()) {
                wait.done().complete(List.copyOf(wait.outcomes()));
            }
        }
    }

    private void check(SampleWait wait) {
        if (isOver(wait)) {
            wait.done.complete(null);
        }
    }

    private synchronized boolean isOver(SampleWait wait) {
        List<Mark> passedOn = new ArrayList<>();
        for (Mark mark : wait.marks) {
            Reached partition = reached.get(mark.getDestination());
            if (partition == null || !partition.positions().covers(mark.getPosition())) {
                return false;
            }
            passedOn.addAll(partition.pooled());
        }
        if (wait.pooled) {
            return true;
        }
        wait.pooled = true;
        wait.marks = passedOn;
        return isOver(wait);
    }
}
