package io.gramline.streams.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import io.gramline.streams.v1.KeptVersion;
import io.gramline.v1.VersionInfo;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class VersionThinningTest {
    private List<KeptVersion> kept = new ArrayList<>();
    private long version;
    private long nowMs;

    private void publish(int count, long pauseMs, int most, long pinned) {
        for (int i = 0; i < count; i++) {
            nowMs += pauseMs;
            kept.add(KeptVersion.newBuilder()
                    .setInfo(VersionInfo.newBuilder().setVersion(++version).setTime(Timestamps.fromMillis(nowMs)))
                    .build());
            kept = VersionThinning.thin(kept, most, pinned);
        }
    }

    private List<Long> versions() {
        return kept.stream().map(each -> each.getInfo().getVersion()).toList();
    }

    @Test
    void keepsVersionsOfEveryAge() {
        publish(500_000, 50, 20, 0);

        assertThat(kept).hasSize(20);
        for (long age = 1; age < 100_000; age *= 2) {
            long least = age;
            assertThat(versions()).anyMatch(old -> version - old >= least && version - old <= 5 * least);
        }
    }

    @Test
    void aVersionThatWasServedThroughAPauseOutlastsALongerBurst() {
        publish(1000, 50, 20, 0);
        nowMs += 10_000;
        publish(400, 50, 20, 0);

        assertThat(versions()).contains(1000L);
    }

    @Test
    void thePinnedAndTheNewestAlwaysStay() {
        publish(100, 0, 2, 1);
        assertThat(versions()).containsExactly(1L, 100L);
        publish(100, 50, 2, 100);
        assertThat(versions()).containsExactly(100L, 200L);
    }
}
