// A prediction, and three views of why: by feature, by neighbour, and as the model's own sum.

import { explain, inspect } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import { classTone } from "./pen.js";
import { affordable, evenly, nearness, valueOf } from "./support.js";
import { bar, bars, note, table } from "./widgets.js";

const LISTED_FEATURES = 5;
const LISTED_CLASSES = 5;
const NEIGHBOURS = 3;

/** How many other values of a feature its effect is averaged over. */
const SWAPS = 40;

/** The answer takes two calls, which are made again if a new version came between them. */
const TRIES = 3;

/** @typedef {{subject: Subject, info: ModelInfo, support: SupportPoint[], row: Features, output: number}} Question */

/** @param {Question} question @returns {Promise<Child[]>} */
export async function explanation(question, tries = TRIES) {
  const { subject, info, support, row, output } = question;
  const relevant = [...info.features].sort((a, b) => b.relevance - a.relevance).slice(0, LISTED_FEATURES);
  const leading = info.features.filter((feature) => relevant.includes(feature));
  const donors = evenly(support, Math.floor(affordable(SWAPS * leading.length, info) / leading.length));
  const swaps = leading.map(({ name }) =>
    donors.flatMap(({ features }) => valueOf(features, name) ?? []).map((value) => ({ ...row, [name]: value })));
  const [why, what] = await Promise.all([explain(subject, row, output), inspect(subject, 0, [row, ...swaps.flat()])]);
  if (why.version !== what.version && tries > 1) return explanation(question, tries - 1);

  const [prediction, ...swapped] = what.predictions;
  const { label } = prediction;
  const interval = prediction.intervals.at(output);
  /** @param {number} value */
  const spell = (value) => format.precise(value, interval ? (interval.upper - interval.lower) / 10 : 1);
  /** @param {Prediction} each */
  const height = (each) => (label === undefined ? (each.values[output] ?? each.value) : 100 * each.probabilities[label]);
  const effects = swaps.map(({ length }) =>
    swapped.splice(0, length).reduce((sum, other) => sum + (height(prediction) - height(other)) / length, 0));
  /** @param {SupportPoint} point */
  const describe = ({ features }) =>
    leading.map(({ name }) => `${name} ${format.value(valueOf(features, name) ?? format.NONE)}`).join(" · ");
  const near = nearness(support, info.features, row);
  const neighbours = support.map((point) => ({ point, near: near(point) })).sort((a, b) => b.near - a.near).slice(0, NEIGHBOURS);
  return [
    html("p", { class: "answer" },
      html("strong", {}, label ?? spell(height(prediction))),
      interval && `90% interval ${spell(interval.lower)} to ${spell(interval.upper)} · `,
      `version ${what.version}`),
    label !== undefined && probabilities(prediction, info.classes),
    prediction.unknownFeatures.length > 0 &&
      html("p", { class: "banner warn" }, `The model could not use: ${prediction.unknownFeatures.join(", ")}`),
    table("effects", ["Feature, against its other values", "", label === undefined ? "Effect" : "Effect, % points"],
      leading.map(({ name }, i) => [`${name} = ${valueOf(row, name) ?? "missing"}`, ...signedBar(effects[i], effects)])),
    table("neighbours", ["Nearest support points", "Label"], neighbours.map(({ point }) => [describe(point), format.value(point.label)])),
    kernelSum(why.explanations[0], describe, spell),
  ];
}

/** @param {Prediction} prediction @param {string[]} classes */
const probabilities = (prediction, classes) =>
  bars(Object.entries(prediction.probabilities)
    .sort(([, a], [, b]) => b - a)
    .slice(0, LISTED_CLASSES)
    .map(([name, share]) => ({ name, share, tone: classTone(classes.indexOf(name)), figure: format.percent(share) })));

/** A bar from the middle, and its figure. @param {number} value @param {number[]} all */
function signedBar(value, all) {
  const reach = Math.abs(value) / Math.max(...all.map(Math.abs)) / 2 || 0;
  return [value < 0 ? bar("point", reach, 0.5 - reach) : bar("accent", reach, 0.5), format.signed(value)];
}

/** @param {Explanation} explained @param {(point: SupportPoint) => string} describe @param {(value: number) => string} spell */
function kernelSum({ prediction, contributions, offset, remainder }, describe, spell) {
  const terms = contributions.map(({ contribution }) => contribution);
  const total = terms.reduce((sum, term) => sum + term, offset + remainder);
  return html("details", {},
    html("summary", {}, "The model's own sum"),
    table("effects", ["Largest terms, which can nearly cancel", "", "Adds"],
      contributions.map((point) => [describe(point), ...signedBar(point.contribution, terms)])),
    note(`With ${format.signed(remainder)} from the other support points and an offset of ${format.signed(offset)}, that makes `,
      prediction.label === undefined ? `${spell(total)}.` : `the class's score of ${format.number(total)}.`));
}
