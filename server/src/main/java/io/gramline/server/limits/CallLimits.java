package io.gramline.server.limits;

import io.gramline.core.sample.InvalidInputException;
import java.time.Duration;

/**
 * The limits on calls. Tests shrink those that are components.
 *
 * @param slow how long a request may take to arrive, or a reply to be read
 * @param idle how long a stream or a connection may be silent
 * @param connections on each port
 */
public record CallLimits(CallMemory memory, Duration slow, Duration idle, int connections) {
    public static final int MESSAGE_BYTES = 16 << 20;
    public static final int ROWS = 100_000;

    /** How long the calls under way may take to end, once the server is told to stop. */
    public static final Duration DRAIN = Duration.ofSeconds(10);

    public static CallLimits standard() {
        return new CallLimits(
                new CallMemory(Runtime.getRuntime().maxMemory() / 4),
                Duration.ofMinutes(1),
                Duration.ofMinutes(10),
                2_000);
    }

    /** How often deadlines are looked at. */
    public long tickMillis() {
        return Math.min(1_000, slow.toMillis() / 4);
    }

    public static void checkRows(long rows) {
        if (rows > ROWS) {
            throw new InvalidInputException("a call may have " + ROWS + " rows; this has " + rows);
        }
    }
}
