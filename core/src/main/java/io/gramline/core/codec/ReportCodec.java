package io.gramline.core.codec;

import io.gramline.core.model.Progress;
import io.gramline.core.model.Report;
import io.gramline.core.model.Scoreboard;
import io.gramline.core.model.Scores;
import io.gramline.v1.FeatureInfo;
import io.gramline.v1.ModelInfo;
import java.util.List;

/** A model's description as the API's message. */
public final class ReportCodec {
    private ReportCodec() {}

    /** The caller adds the model's name, key and version. */
    public static ModelInfo.Builder toMessage(Report report) {
        Progress progress = report.progress();
        ModelInfo.Builder info = ModelInfo.newBuilder()
                .setSamplesLearned(report.samplesLearned())
                .setSupportPoints(report.supportPoints())
                .setSettings(SettingsCodec.toMessage(report.settings()))
                .setInForce(SettingsCodec.toMessage(report.inForce()))
                .addAllFeatures(toMessages(report.features()))
                .addAllHistoryFeatures(toMessages(report.historyFeatures()))
                .addAllClasses(report.classes())
                .setRkhsNorm(report.rkhsNorm())
                .setOverall(toMessage(progress.scoreboard().overall()))
                .setRecent(toMessage(progress.scoreboard().recent()))
                .setDrifts(progress.drifts())
                .setTuningRounds(progress.tuningRounds())
                .setRefactorisations(progress.refactorisations());
        if (progress.lastDriftAt() > 0) {
            info.setLastDriftAt(progress.lastDriftAt());
        }
        if (progress.lastRetunedAt() > 0) {
            info.setLastRetunedAt(progress.lastRetunedAt());
        }
        return info;
    }

    public static io.gramline.v1.Scores toMessage(Scores scores) {
        io.gramline.v1.Scores.Builder message = io.gramline.v1.Scores.newBuilder();
        scores.rmse().ifPresent(message::setRmse);
        scores.mae().ifPresent(message::setMae);
        scores.r2().ifPresent(message::setR2);
        scores.coverage().ifPresent(message::setCoverage);
        scores.errorRate().ifPresent(message::setErrorRate);
        return message.build();
    }

    public static io.gramline.v1.Accuracy toMessage(Scoreboard.Accuracy accuracy) {
        return io.gramline.v1.Accuracy.newBuilder()
                .setSamples(accuracy.samples())
                .setModel(toMessage(accuracy.model()))
                .setBaseline(toMessage(accuracy.baseline()))
                .build();
    }

    private static List<FeatureInfo> toMessages(List<Report.Feature> features) {
        return features.stream()
                .map(feature -> FeatureInfo.newBuilder()
                        .setName(feature.name())
                        .addAllCategories(feature.categories())
                        .setRelevance(feature.relevance())
                        .build())
                .toList();
    }
}
