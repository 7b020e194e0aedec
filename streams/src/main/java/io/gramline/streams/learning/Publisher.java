package io.gramline.streams.learning;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.util.Timestamps;
import io.gramline.core.codec.ModelCodec;
import io.gramline.core.codec.ReportCodec;
import io.gramline.core.codec.UncertaintyCodec;
import io.gramline.core.learner.Learner;
import io.gramline.core.model.Model;
import io.gramline.streams.snapshot.Served;
import io.gramline.streams.state.KeyState;
import io.gramline.streams.state.PartitionStore;
import io.gramline.streams.topic.Format;
import io.gramline.streams.topic.ModelOptions;
import io.gramline.streams.topic.SnapshotKey;
import io.gramline.streams.topic.SnapshotKey.Kind;
import io.gramline.streams.v1.KeyHead;
import io.gramline.streams.v1.KeyStatus;
import io.gramline.streams.v1.ModelState;
import io.gramline.streams.v1.Snapshot;
import io.gramline.v1.VersionInfo;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Writes a partition's part of the snapshots topic. A large snapshot goes as chunks under a name of its own, then a
 * manifest, then tombstones for the chunks that it replaces, so compaction never mixes two versions.
 */
final class Publisher {
    private static final long BYTES_PER_MS = (8 << 20) / 1000;
    private static final long BURST_MS = 250;
    /** Uncertainty is large and changes slowly, so a key in a steady state spends this much on it. */
    private static final long UNCERTAINTY_BYTES_PER_MS = (256 << 10) / 1000;

    private static final long UNCERTAINTY_PAUSE_MS = 1000;

    private final PartitionStore store;
    private final Outbox outbox;
    private final LongSupplier clock;
    private double busyUntilMs;

    Publisher(PartitionStore store, Outbox outbox, LongSupplier clock) {
        this.store = store;
        this.outbox = outbox;
        this.clock = clock;
    }

    boolean hasBandwidth() {
        return busyUntilMs <= (double) (clock.getAsLong() + BURST_MS);
    }

    void define(String model, ModelState state) {
        store.putModel(model, state);
        outbox.snapshot(
                new SnapshotKey(Kind.DEFINITION, model, ""), state.getDeleted() ? null : Format.MODEL.write(state));
    }

    /** Makes a new version if the learner has changed, and serves it unless an older one is pinned. */
    void settle(LiveKey key) {
        KeyState state = key.state;
        Learner learner = key.learner();
        if (key.changed && learner.samplesLearned() > 0) {
            Model model = learner.model();
            VersionInfo version = VersionInfo.newBuilder()
                    .setVersion(state.head().getVersion() + 1)
                    .setTime(Timestamps.fromMillis(clock.getAsLong()))
                    .setSamplesLearned(learner.samplesLearned())
                    .setRecent(ReportCodec.toMessage(
                            model.progress().scoreboard().recent().model()))
                    .build();
            state.addVersion(
                    version,
                    key.replay.cursor(),
                    ModelOptions.keptVersions(store.model(state.model()).getSettings()));
            if (state.head().getPinned() == 0) {
                // A stale uncertainty is harmless only while the learner is much the same.
                if (!key.isInFlux()
                        && (learner.samplesLearned() >= 1.5 * key.uncertaintySamples
                                || learner.tuningRounds() != key.uncertaintyRounds)) {
                    uncertainty(key, learner, version.getVersion());
                }
                model(key, new Served(model, version.getVersion()));
            }
        } else if (key.replay.cursor() > state.head().getSettled()) {
            state.save(state.head().toBuilder().setSettled(key.replay.cursor()));
        }
        key.changed = false;
        key.publishedMs = clock.getAsLong();
    }

    /** Serves a learner as a version, whatever was served before. */
    void serve(LiveKey key, Learner learner, long version) {
        uncertainty(key, learner, version);
        model(key, new Served(learner.model(), version));
    }

    static boolean hasStaleUncertainty(KeyState key) {
        return key.head().getPublishedUncertainty().getVersion()
                != key.head().getPublishedModel().getVersion();
    }

    void uncertainty(LiveKey key, Learner learner, long version) {
        byte[] bytes = learner.uncertainty().map(UncertaintyCodec::write).orElse(new byte[0]);
        KeyHead.Builder head = key.state.head().toBuilder();
        key.state.save(head.setPublishedUncertainty(
                replace(Kind.UNCERTAINTY, key.state, head, head.getPublishedUncertainty(), version, bytes)));
        key.uncertaintyDueMs =
                clock.getAsLong() + Math.max(UNCERTAINTY_PAUSE_MS, bytes.length / UNCERTAINTY_BYTES_PER_MS);
        key.uncertaintySamples = learner.samplesLearned();
        key.uncertaintyRounds = learner.tuningRounds();
    }

    private void model(LiveKey key, Served served) {
        KeyHead.Builder head = key.state.head().toBuilder();
        byte[] bytes = ModelCodec.write(served.model());
        key.state.save(head.setPublishedModel(
                replace(Kind.MODEL, key.state, head, head.getPublishedModel(), served.version(), bytes)));
        key.served = served;
    }

    void status(KeyState key, String failure) {
        KeyStatus.Builder status = KeyStatus.newBuilder()
                .setLatestVersion(
                        key.head().getVersionsCount() == 0 ? 0 : key.head().getVersion())
                .setPinned(key.head().getPinned())
                .setTally(key.tally())
                .setFailure(failure)
                .setSettingsProblem(key.head().getSettingsProblem());
        key.head().getVersionsList().forEach(kept -> status.addVersions(kept.getInfo()));
        send(new SnapshotKey(Kind.STATUS, key.model(), key.key()), Format.STATUS.write(status.build()));
    }

    void withdraw(KeyState key) {
        for (Kind kind : List.of(Kind.MODEL, Kind.UNCERTAINTY, Kind.STATUS)) {
            outbox.snapshot(new SnapshotKey(kind, key.model(), key.key()), null);
        }
        removeChunks(key.head().getPublishedModel());
        removeChunks(key.head().getPublishedUncertainty());
    }

    private Snapshot replace(Kind kind, KeyState key, KeyHead.Builder head, Snapshot old, long version, byte[] bytes) {
        Snapshot.Builder manifest = Snapshot.newBuilder().setVersion(version);
        List<ByteString> chunks = Format.chunks(UnsafeByteOperations.unsafeWrap(bytes));
        if (chunks.size() == 1) {
            manifest.setData(chunks.get(0));
        } else {
            head.setSnapshots(head.getSnapshots() + 1);
            manifest.setChunks(chunks.size()).setName(key.id() + "-" + head.getSnapshots());
            for (int i = 0; i < chunks.size(); i++) {
                send(SnapshotKey.chunk(manifest.getName(), i), chunks.get(i).toByteArray());
            }
        }
        send(new SnapshotKey(kind, key.model(), key.key()), Format.SNAPSHOT.write(manifest.build()));
        removeChunks(old);
        return manifest.clearData().build();
    }

    private void removeChunks(Snapshot old) {
        for (int i = 0; i < old.getChunks(); i++) {
            outbox.snapshot(SnapshotKey.chunk(old.getName(), i), null);
        }
    }

    private void send(SnapshotKey key, byte[] value) {
        busyUntilMs = Math.max(busyUntilMs, (double) clock.getAsLong()) + (double) value.length / BYTES_PER_MS;
        outbox.snapshot(key, value);
    }
}
