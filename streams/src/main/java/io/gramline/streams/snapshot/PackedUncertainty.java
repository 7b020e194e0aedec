package io.gramline.streams.snapshot;

import io.gramline.core.codec.UncertaintyCodec;
import io.gramline.core.model.Uncertainty;
import java.lang.ref.SoftReference;

/** A key's uncertainty as stored, in half the memory. It is unpacked only if intervals are asked for. */
public final class PackedUncertainty {
    private final byte[] bytes;
    private volatile SoftReference<Uncertainty> unpacked = new SoftReference<>(null);

    /** Refuses bytes that cannot be read now, while an older uncertainty can still stay in place. */
    PackedUncertainty(byte[] bytes) {
        UncertaintyCodec.read(bytes);
        this.bytes = bytes;
    }

    Uncertainty get() {
        Uncertainty uncertainty = unpacked.get();
        if (uncertainty == null) {
            uncertainty = UncertaintyCodec.read(bytes);
            unpacked = new SoftReference<>(uncertainty);
        }
        return uncertainty;
    }
}
