package io.gramline.streams.state;

import com.google.protobuf.util.Timestamps;
import io.gramline.streams.v1.KeptVersion;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the versions to keep. The one whose loss leaves the smallest gap, relative to its age, goes first, so the
 * history thins out with age. The time after a version weighs more than the time before it: the version that was
 * served through a pause is the one that users return to.
 */
final class VersionThinning {
    private static final double WEIGHT_BEFORE = 0.25;

    private VersionThinning() {}

    /** Takes and returns versions oldest first. The newest and the pinned one always stay. */
    static List<KeptVersion> thin(List<KeptVersion> versions, int most, long pinned) {
        List<KeptVersion> kept = new ArrayList<>(versions);
        long now = millis(kept.get(kept.size() - 1));
        while (kept.size() > Math.max(most, 2)) {
            int weakest = kept.get(0).getInfo().getVersion() == pinned ? 1 : 0;
            double least = Double.POSITIVE_INFINITY;
            for (int i = 1; i < kept.size() - 1; i++) {
                long born = millis(kept.get(i));
                double gap = millis(kept.get(i + 1)) - born + WEIGHT_BEFORE * (born - millis(kept.get(i - 1)));
                double worth = gap / Math.max(1, now - born);
                if (worth < least && kept.get(i).getInfo().getVersion() != pinned) {
                    least = worth;
                    weakest = i;
                }
            }
            kept.remove(weakest);
        }
        return kept;
    }

    private static long millis(KeptVersion version) {
        return Timestamps.toMillis(version.getInfo().getTime());
    }
}
