package io.gramline.core.codec;

import io.gramline.core.model.Uncertainty;
import io.gramline.core.regressor.Basis;
import io.gramline.stored.v1.StoredUncertainty;

/** The N by N part that intervals need, as bytes. */
public final class UncertaintyCodec {
    private static final String KIND = "uncertainty";
    private static final int VERSION = 1;

    private UncertaintyCodec() {}

    public static byte[] write(Uncertainty uncertainty) {
        return Envelope.seal(
                KIND,
                VERSION,
                StoredUncertainty.newBuilder()
                        .setBasis(RegressorCodec.toStored(
                                uncertainty.basis().recipe(),
                                uncertainty.basis().sources()))
                        .setPrecision(NumbersCodec.toStored(uncertainty.precision()))
                        .setTypicalVariance(uncertainty.typicalVariance())
                        .build());
    }

    /** Throws {@link StoredFormatException}. */
    public static Uncertainty read(byte[] bytes) {
        return Envelope.open(KIND, VERSION, bytes, StoredUncertainty.parser(), stored -> {
            Basis basis = RegressorCodec.toBasis(stored.getBasis());
            return new Uncertainty(
                    basis, NumbersCodec.toMatrix(stored.getPrecision(), basis.size()), stored.getTypicalVariance());
        });
    }
}
