package io.gramline.core.codec;

import io.gramline.core.feature.Layout;
import io.gramline.core.history.Correction;
import io.gramline.core.model.Model;
import io.gramline.core.model.Predictor;
import io.gramline.core.regressor.Fit;
import io.gramline.stored.v1.StoredModel;

/** A model as bytes. */
public final class ModelCodec {
    private static final String KIND = "model";
    private static final int VERSION = 1;

    private ModelCodec() {}

    public static byte[] write(Model model) {
        Predictor predictor = model.predictor();
        StoredModel.Builder stored = StoredModel.newBuilder()
                .setLayout(PartsCodec.toStored(model.layout()))
                .setFit(RegressorCodec.toStored(predictor.fit()))
                .setReadout(PartsCodec.toStored(predictor.readout()))
                .setProgress(PartsCodec.toStored(model.progress()));
        Correction correction = predictor.correction();
        if (correction != null) {
            stored.setHistory(PartsCodec.toStored(correction.history(), correction.gate()))
                    .setCorrection(RegressorCodec.toStored(correction.fit()));
        }
        return Envelope.seal(KIND, VERSION, stored.build());
    }

    /** Throws {@link StoredFormatException}. */
    public static Model read(byte[] bytes) {
        return Envelope.open(KIND, VERSION, bytes, StoredModel.parser(), ModelCodec::toModel);
    }

    private static Model toModel(StoredModel stored) {
        Layout layout = PartsCodec.toLayout(stored.getLayout());
        Fit fit = RegressorCodec.toFit(stored.getFit());
        int outputs = fit.level().length;
        NumbersCodec.require(outputs > 0
                && outputs == Math.max(layout.outputs(), layout.classes().size()));
        Correction correction = stored.hasCorrection()
                ? new Correction(
                        PartsCodec.toHistory(
                                stored.getHistory(),
                                fit.basis().recipe().encoder().width(),
                                outputs),
                        PartsCodec.toGate(stored.getHistory()),
                        RegressorCodec.toFit(stored.getCorrection()))
                : null;
        return new Model(
                layout,
                new Predictor(fit, correction, PartsCodec.toReadout(stored.getReadout(), layout)),
                PartsCodec.toProgress(stored.getProgress()));
    }
}
