// How a model is doing, in a word or two.

import * as format from "./format.js";
import { pill } from "./widgets.js";

const USUAL_SILENCE_SECONDS = 5;
const IDLE_SECONDS = 30;
const SAMPLES_TO_JUDGE = 50;

/** The recent error takes in up to this many samples, so a drift shows in it for as long. */
const RECENT_SAMPLES = 800;

/** @param {Scores | undefined} scores */
export const errorOf = (scores) => scores?.errorRate ?? scores?.rmse;

/** The first that holds. @param {ModelInfo} info @returns {[tone: string, name: string, explanation: string]} */
export function healthOf(info) {
  const { recent } = info;
  const learnt = Number(info.samplesLearned);
  if (info.failure) return ["bad", "Stopped", `It has stopped learning: ${info.failure}`];
  if (info.failedKeys > 0) {
    return ["bad", "Keys stopped", `${format.counted(info.failedKeys, "key")} stopped learning.`];
  }
  if (info.kafkaSilenceSeconds > USUAL_SILENCE_SECONDS) {
    const silence = format.duration(info.kafkaSilenceSeconds);
    return ["bad", "Cut off", `This process has not heard from Kafka for ${silence}. It serves the version that it has.`];
  }
  if (learnt === 0) return ["quiet", "No samples", "It has learnt nothing yet."];
  if (info.settingsProblem) return ["warn", "Old settings", `A change of settings did not apply: ${info.settingsProblem}`];
  if (info.pinned) return ["warn", "Pinned", `Version ${info.version} is served, while learning goes on.`];
  if (!recent || Number(recent.samples) < SAMPLES_TO_JUDGE) return ["quiet", "Warming up", "It has too few samples to be judged."];
  if (info.lastDriftAt && learnt - Number(info.lastDriftAt) < RECENT_SAMPLES) {
    return ["warn", "Drift", `Its error rose suddenly at sample ${format.count(info.lastDriftAt)}.`];
  }
  if ((errorOf(recent.model) ?? 0) > (errorOf(recent.baseline) ?? 0)) {
    return ["warn", "Behind baseline", "A naive rule has lately done better."];
  }
  return info.snapshotAgeSeconds > IDLE_SECONDS
    ? ["quiet", "Idle", "It serves, and has published no new version lately."]
    : ["good", "Learning", "It learns, and is at least as good as a naive rule."];
}

/** @param {ModelInfo} info */
export const healthPill = (info) => pill(...healthOf(info));

/** @param {ModelInfo} info */
export const ageOf = (info) => (Number(info.samplesLearned) > 0 ? format.duration(info.snapshotAgeSeconds) : format.NONE);

/** @param {Accuracy | undefined} accuracy */
export function verdict(accuracy) {
  const model = errorOf(accuracy?.model);
  const baseline = errorOf(accuracy?.baseline);
  if (model === undefined || baseline === undefined) return "nothing is scored yet";
  if (model === baseline) return "level with baseline";
  return model < baseline ? `${Math.floor(100 * (1 - model / baseline))}% below baseline` : "above baseline";
}

/** @param {ModelInfo} info */
export function kindOf(info) {
  const kind = info.classes.length > 0 ? "Classification" : "Regression";
  return [
    Number(info.version) > 0 && `${kind} · ${format.counted(info.features.length, "feature")}`,
    info.keys > 0 && format.counted(info.keys, "key"),
    format.counted(info.samplesLearned, "sample"),
  ].filter(Boolean).join(" · ");
}
