package io.gramline.core.learner;

import io.gramline.core.sample.Observation;
import java.util.Collections;
import java.util.List;

/** The newest samples, by sample number, each with the error that the running pipeline made on it. */
public final class RecentSamples {
    private static final double[] UNSCORED = {};

    private final List<Observation> samples;
    private final List<double[]> errors;
    private long count;
    private long bytes;

    /** Takes over the lists, whose last sample is number {@code count}; the newest samples may have no errors yet. */
    public RecentSamples(List<Observation> samples, List<double[]> errors, long count) {
        this.samples = samples;
        this.errors = errors;
        this.count = count;
        errors.addAll(Collections.nCopies(samples.size() - errors.size(), UNSCORED));
        bytes = samples.stream().mapToLong(Observation::heapBytes).sum();
    }

    /** How many samples have ever been added. */
    public long count() {
        return count;
    }

    /** How many of them are no longer kept. */
    public long dropped() {
        return count - samples.size();
    }

    void add(Observation sample) {
        samples.add(sample);
        errors.add(UNSCORED);
        bytes += sample.heapBytes();
        count++;
    }

    /** Drops the samples up to a number, but only many at a time. */
    void dropUpTo(long number) {
        int surplus = (int) Math.max(0, number - dropped());
        if (surplus > samples.size() / 16) {
            bytes -= samples.subList(0, surplus).stream()
                    .mapToLong(Observation::heapBytes)
                    .sum();
            samples.subList(0, surplus).clear();
            errors.subList(0, surplus).clear();
        }
    }

    /** A view of the samples after number {@code from}, up to number {@code to}. */
    public List<Observation> samples(long from, long to) {
        return samples.subList((int) (from - dropped()), (int) (to - dropped()));
    }

    /** A view of their errors, which may be set. */
    public List<double[]> errors(long from, long to) {
        return errors.subList((int) (from - dropped()), (int) (to - dropped()));
    }

    void setErrors(long number, double[] made) {
        errors.set((int) (number - 1 - dropped()), made);
    }

    long heapBytes() {
        return bytes + 32L * samples.size();
    }
}
