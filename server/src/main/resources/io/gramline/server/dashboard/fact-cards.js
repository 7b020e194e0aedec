// The cards that only list what the server says of a learner.

import { html } from "./dom.js";
import * as format from "./format.js";
import { bars, card, note, pill, table } from "./widgets.js";

const SETTINGS = Object.entries({
  kernel: "Kernel",
  sigma: "Bandwidth σ",
  degree: "Degree",
  coef0: "Constant term",
  slope: "Slope",
  lambda: "Ridge λ",
  halfLife: "Half-life",
  budget: "Budget",
  policy: "Policy",
  scaling: "Scaling",
  bias: "Bias term",
  task: "Task",
  fallback: "Fallback",
  joinSeconds: "Join window, s",
  keptVersions: "Kept versions",
});

/** @param {Feature[]} features @param {string} tone */
const ranking = (features, tone) =>
  bars([...features]
    .sort((a, b) => b.relevance - a.relevance)
    .map(({ name, relevance }) => ({ name, tone, share: relevance, figure: format.percent(relevance) })));

/** @param {ModelInfo} info */
export const relevanceCard = (info) =>
  card("relevance", "Feature relevance", "Each one's share of how much predictions vary.",
    html("div", { class: "scroll" },
      ranking(info.features, "accent"),
      info.historyFeatures.length > 0 && note("A short-term correction also draws on earlier samples:"),
      info.historyFeatures.length > 0 && ranking(info.historyFeatures, "muted")));

/** @param {unknown} value */
const isSet = (value) => value !== undefined && !String(value).endsWith("_UNSPECIFIED");

/** @param {string} name @param {unknown} value */
function spell(name, value) {
  if (name === "halfLife") return value === 0 ? "off" : `${format.number(Number(value))} samples`;
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? format.number(value) : String(value).replace(/^[A-Z]+_/, "").toLowerCase();
}

/** @param {ModelInfo} info */
export const settingsCard = (info) =>
  card("settings", "Settings in force", "Those not marked as given are tuned, or defaults.",
    html("dl", {}, ...SETTINGS.flatMap(([name, title]) => {
      const given = info.settings?.[name];
      const value = [info.inForce?.[name], given].find(isSet);
      return value === undefined
        ? []
        : [html("dt", {}, title), html("dd", {}, isSet(given) && pill("quiet", "given"), spell(name, value))];
    })));

/** @param {Version[]} versions */
export const versionsCard = (versions) =>
  card("versions", "Versions", "Those kept for pinning and rolling back.",
    table("versions", ["Version", "Time", "Samples", "Error"], versions.map((kept) => [
      html("span", {}, kept.version, kept.pinned ? pill("warn", "pinned") : kept.served && pill("good", "served")),
      format.time(kept.time),
      format.count(kept.samplesLearned),
      format.error(kept.recent),
    ])));
