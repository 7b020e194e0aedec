package io.gramline.streams.snapshot;

import com.google.protobuf.util.Timestamps;
import io.gramline.streams.v1.KeyStatus;
import java.util.Objects;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * All that the snapshots topic says of one key. Immutable.
 *
 * @param unreadable why the newest snapshot could not be read, if it could not
 */
record ServedKey(
        @Nullable Served served,
        @Nullable PackedUncertainty uncertainty,
        KeyStatus status,
        @Nullable String unreadable) {
    static final ServedKey NONE = new ServedKey(null, null, KeyStatus.getDefaultInstance(), null);

    long latestVersion() {
        return Math.max(status.getLatestVersion(), served == null ? 0 : served.version());
    }

    /** Empty while all is well. */
    String failure() {
        return Objects.requireNonNullElse(unreadable, status.getFailure());
    }

    /** Since the served version was published. */
    OptionalDouble ageSeconds() {
        long version = served == null ? 0 : served.version();
        return status.getVersionsList().stream()
                .filter(kept -> kept.getVersion() == version)
                .mapToDouble(
                        kept -> Math.max(0, System.currentTimeMillis() - Timestamps.toMillis(kept.getTime())) / 1e3)
                .findAny();
    }

    ServedKey withServed(@Nullable Served newer) {
        return new ServedKey(newer, uncertainty, status, null);
    }

    ServedKey withUncertainty(@Nullable PackedUncertainty newer) {
        return new ServedKey(served, newer, status, unreadable);
    }

    ServedKey withStatus(KeyStatus newer) {
        return new ServedKey(served, uncertainty, newer, unreadable);
    }

    ServedKey withUnreadable(String reason) {
        return new ServedKey(served, uncertainty, status, reason);
    }
}
