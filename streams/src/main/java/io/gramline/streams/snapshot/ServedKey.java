package io.gramline.streams.snapshot;

import io.gramline.streams.v1.KeyStatus;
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
