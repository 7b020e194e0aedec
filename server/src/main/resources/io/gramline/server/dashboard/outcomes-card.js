import { around, chart, nearest } from "./chart.js";
import { html, show } from "./dom.js";
import * as format from "./format.js";
import { card, chooser, table } from "./widgets.js";

/** @typedef {import("./chart.js").Picture} Picture */

const VIEWS = ["paired", "in order"];
const MOST_CLASSES = 6;

/** The latest predictions beside their labels. */
export function outcomesCard() {
  const figure = chart();
  const confusion = html("div");
  const view = chooser("Show", () => paint());
  /** @type {Outcome[]} */
  let outcomes = [];
  let classifies = false;

  function paint() {
    view.offer(classifies ? [] : VIEWS);
    figure.paint(classifies ? classes(outcomes) : numbers(outcomes, view.index() === 1));
    show(confusion, classifies && confusionTable(outcomes));
  }
  return {
    element: card("outcomes", "Predicted against actual", "The latest samples, as predicted before they were learnt.",
      html("div", { class: "controls" }, view.element), figure.element, confusion),
    /** @param {ModelInfo} info @param {Outcome[]} latest */
    update(info, latest) {
      outcomes = latest;
      classifies = info.classes.length > 0;
      paint();
    },
  };
}

/** @param {Outcome[]} outcomes @returns {import("./chart.js").Axis} */
const inOrder = (outcomes) => ({
  title: "sample",
  range: around(outcomes.map((outcome) => Number(outcome.sample))),
  spell: (sample) => (Number.isInteger(sample) ? format.count(sample) : ""),
});

/** @param {Outcome[]} outcomes @param {boolean} ordered @returns {Picture} */
function numbers(outcomes, ordered) {
  const points = outcomes.map(({ sample, label, predicted, lower = 0, upper = 0 }) => ({
    x: Number(ordered ? sample : predicted),
    sample,
    actual: Number(label),
    predicted: Number(predicted),
    lower,
    upper,
    inside: lower <= Number(label) && Number(label) <= upper,
  }));
  const range = around(points.flatMap(({ actual, predicted }) => [actual, predicted]));
  const inside = points.filter((point) => point.inside).length;
  return {
    description: `${inside} of the latest ${points.length} labels lay inside their 90% interval`,
    x: ordered ? inOrder(outcomes) : { title: "predicted", range },
    y: { title: "actual", range },
    legend: [["band accent", "90% interval"], ["dot text", `Inside: ${inside}`], ["dot bad", `Outside: ${points.length - inside}`]],
    draw(pen) {
      if (ordered) pen.line(points.map(({ x, predicted }) => [x, predicted]), "accent", { width: 1, opacity: 0.6 });
      else pen.line(range.map((end) => [end, end]), "muted", { width: 1, dashed: true });
      points.forEach(({ x, lower, upper }) => pen.line([[x, lower], [x, upper]], "accent", { width: 6, opacity: 0.3 }));
      points.forEach(({ x, actual, inside }) => pen.dot([x, actual], inside ? "text" : "bad", { radius: inside ? 2.2 : 3.2 }));
    },
    describe(x) {
      if (points.length === 0) return ["Nothing is scored yet"];
      const { sample, actual, predicted, lower, upper } = nearest(points, (point) => Math.abs(point.x - x));
      const [a, p, low, high] = [actual, predicted, lower, upper].map((value) => format.precise(value, upper - lower));
      return [`Sample ${format.count(sample)}`, `Actual ${a}`, `Predicted ${p} (${low} to ${high})`];
    },
  };
}

/** @param {Outcome[]} outcomes @returns {Picture} */
function classes(outcomes) {
  const right = outcomes.filter(({ label, predicted }) => label === predicted).length;
  return {
    description: `${right} of the latest ${outcomes.length} samples were predicted rightly`,
    x: inOrder(outcomes),
    y: { title: "probability of the predicted class", range: [0, 1.04], spell: format.percent },
    legend: [["dot good", `Right: ${right}`], ["dot bad", `Wrong: ${outcomes.length - right}`]],
    draw(pen) {
      for (const { sample, label, predicted, probability = 0 } of outcomes) {
        const tone = label === predicted ? "good" : "bad";
        pen.line([[Number(sample), 0], [Number(sample), probability]], tone, { width: 3, opacity: 0.3 });
        pen.dot([Number(sample), probability], tone);
      }
    },
    describe(x) {
      if (outcomes.length === 0) return ["Nothing is scored yet"];
      const { sample, label, predicted, probability } = nearest(outcomes, (outcome) => Math.abs(Number(outcome.sample) - x));
      return [`Sample ${format.count(sample)}`, `Actual ${label}`, `Predicted ${predicted} (${format.percent(probability)})`];
    },
  };
}

/** @param {Outcome[]} outcomes */
function confusionTable(outcomes) {
  const names = [...new Set(outcomes.flatMap(({ label, predicted }) => [String(label), String(predicted)]))].sort();
  /** @param {string} actual @param {string} guess */
  const cell = (actual, guess) => {
    const times = outcomes.filter(({ label, predicted }) => label === actual && predicted === guess).length;
    return html("b", { class: times === 0 ? "muted" : actual === guess ? "good" : "bad" }, String(times));
  };
  return names.length > 0 && names.length <= MOST_CLASSES &&
    table("confusion", ["Actual ↓  Predicted →", ...names], names.map((actual) => [actual, ...names.map((guess) => cell(actual, guess))]));
}
