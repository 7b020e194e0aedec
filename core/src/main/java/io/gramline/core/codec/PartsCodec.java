package io.gramline.core.codec;

import static io.gramline.core.codec.NumbersCodec.require;
import static io.gramline.core.codec.NumbersCodec.toArray;
import static io.gramline.core.codec.NumbersCodec.toList;

import io.gramline.core.calibration.Calibration;
import io.gramline.core.calibration.ErrorSpread;
import io.gramline.core.calibration.Sharpness;
import io.gramline.core.feature.LabelCoding;
import io.gramline.core.feature.LabelScale;
import io.gramline.core.feature.Layout;
import io.gramline.core.feature.Schema;
import io.gramline.core.history.Gate;
import io.gramline.core.history.History;
import io.gramline.core.history.Term;
import io.gramline.core.model.Progress;
import io.gramline.core.model.Readout;
import io.gramline.core.model.Scoreboard;
import io.gramline.core.settings.Settings;
import io.gramline.core.settings.Task;
import io.gramline.stored.v1.StoredCalibration;
import io.gramline.stored.v1.StoredHistory;
import io.gramline.stored.v1.StoredLayout;
import io.gramline.stored.v1.StoredProgress;
import io.gramline.stored.v1.StoredReadout;
import java.util.List;
import java.util.Objects;

/** The stored forms of the small parts that models and learners share. */
final class PartsCodec {
    private PartsCodec() {}

    static StoredLayout toStored(Layout layout) {
        return StoredLayout.newBuilder()
                .setSettings(SettingsCodec.toMessage(layout.settings()))
                .addAllFeatures(layout.schema().names())
                .setFirstWidth(layout.schema().firstWidth())
                .setTask(SettingsCodec.toMessage(layout.task()))
                .setOutputs(layout.outputs())
                .addAllClasses(layout.classes())
                .build();
    }

    static Layout toLayout(StoredLayout stored) {
        Settings settings = SettingsCodec.toSettings(stored.getSettings());
        return new Layout(
                settings,
                new Schema(stored.getFeaturesList(), stored.getFirstWidth(), settings.categorical()),
                SettingsCodec.fromMessage(Task.class, stored.getTask()),
                stored.getOutputs(),
                List.copyOf(stored.getClassesList()));
    }

    static StoredProgress toStored(Progress progress) {
        return StoredProgress.newBuilder()
                .setSamplesLearned(progress.samplesLearned())
                .addAllScoreboard(progress.scoreboard().toNumbers().stream()
                        .map(NumbersCodec::toStored)
                        .toList())
                .setDrifts(progress.drifts())
                .setLastDriftAt(progress.lastDriftAt())
                .setTuningRounds(progress.tuningRounds())
                .setLastRetunedAt(progress.lastRetunedAt())
                .setRefactorisations(progress.refactorisations())
                .build();
    }

    static Progress toProgress(StoredProgress stored) {
        Scoreboard scoreboard = Scoreboard.fromNumbers(stored.getScoreboardList().stream()
                .map(numbers -> toArray(numbers.getValuesList()))
                .toList());
        return new Progress(
                stored.getSamplesLearned(),
                scoreboard,
                stored.getDrifts(),
                stored.getLastDriftAt(),
                stored.getTuningRounds(),
                stored.getLastRetunedAt(),
                stored.getRefactorisations());
    }

    static StoredHistory toStored(History history, Gate gate) {
        StoredHistory.Builder stored = StoredHistory.newBuilder()
                .addAllLastRow(toList(history.lastRow()))
                .setGateEvidence(NumbersCodec.toStored(gate.evidence()))
                .setGateThreshold(gate.threshold());
        for (int t = 0; t < history.terms().size(); t++) {
            Term term = history.terms().get(t);
            stored.addTermsBuilder()
                    .setKind(term.kind().name())
                    .setIndex(term.index())
                    .setNearest(term.nearest())
                    .addAllPast(toList(history.pasts()[t]));
        }
        return stored.build();
    }

    /** The main regressor has this many encoded columns and outputs. */
    static History toHistory(StoredHistory stored, int columns, int outputs) {
        List<Term> terms = stored.getTermsList().stream()
                .map(term -> new Term(
                        Term.Kind.valueOf(term.getKind()), term.getIndex(), term.getNearest(), term.getPastCount()))
                .toList();
        for (Term term : terms) {
            Objects.checkIndex(term.index(), term.kind() == Term.Kind.FEATURE ? columns : outputs);
            require(term.nearest() >= 0 && term.nearest() <= term.farthest());
        }
        return new History(
                terms,
                stored.getTermsList().stream()
                        .map(term -> toArray(term.getPastList()))
                        .toArray(double[][]::new),
                toArray(stored.getLastRowList(), columns));
    }

    static Gate toGate(StoredHistory stored) {
        return new Gate(
                NumbersCodec.toMatrix(stored.getGateEvidence(), stored.getLastRowCount(), Gate.BINS),
                stored.getGateThreshold());
    }

    static StoredReadout toStored(Readout readout) {
        StoredReadout.Builder stored = StoredReadout.newBuilder()
                .setUncorrected(toStored(readout.uncorrected()))
                .setCorrected(toStored(readout.corrected()));
        readout.labels()
                .scales()
                .forEach(scale -> stored.addLabelsBuilder()
                        .setCenter(scale.center())
                        .setScale(scale.scale())
                        .setVertex(scale.vertex()));
        return stored.build();
    }

    static Readout toReadout(StoredReadout stored, Layout layout) {
        int outputs = layout.outputs();
        require(stored.getLabelsCount() == outputs);
        List<LabelScale> scales = stored.getLabelsList().stream()
                .map(scale -> new LabelScale(scale.getCenter(), scale.getScale(), scale.getVertex()))
                .toList();
        return new Readout(
                new LabelCoding(scales),
                toCalibration(stored.getUncorrected(), outputs),
                toCalibration(stored.getCorrected(), outputs));
    }

    private static StoredCalibration toStored(Calibration calibration) {
        return StoredCalibration.newBuilder()
                .addAllSpreads(calibration.spreads().stream()
                        .map(spread -> NumbersCodec.toStored(spread.toNumbers()))
                        .toList())
                .addAllSharpness(toList(calibration.sharpness().toNumbers()))
                .build();
    }

    private static Calibration toCalibration(StoredCalibration stored, int outputs) {
        require(stored.getSpreadsCount() == outputs);
        return new Calibration(
                stored.getSpreadsList().stream()
                        .map(spread -> ErrorSpread.fromNumbers(toArray(spread.getValuesList())))
                        .toList(),
                Sharpness.fromNumbers(toArray(stored.getSharpnessList())));
    }
}
