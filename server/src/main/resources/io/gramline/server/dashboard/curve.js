// The picture of a model along one feature.

import { around, nearest } from "./chart.js";
import * as format from "./format.js";
import { classTone } from "./pen.js";
import { affordable, bulk, extentOf, valueOf } from "./support.js";

/**
 * @typedef {import("./chart.js").Picture} Picture
 * @typedef {import("./shape-card.js").Slice} Slice
 * @typedef {import("./pen.js").Point} Point
 * @typedef {{x: number, name: string, prediction: Prediction}} Stop
 * @typedef {{x: number, label: Label, near: number}} Placed
 */

const STOPS = 90;
const MOST_CLASSES = 8;

/** How a support point looks, by its nearness to the held values. @param {number} near */
export const emphasis = (near) => ({ radius: 2 + 1.3 * near, opacity: 0.2 + 0.8 * near });

/** @param {string[]} classes @returns {Picture["legend"]} */
export const classLegend = (classes) => classes.slice(0, MOST_CLASSES).map((name, i) => [`dot ${classTone(i)}`, name]);

/** @param {Slice} slice @param {Feature} feature @param {number} output @returns {Promise<Picture>} */
export async function curve(slice, { name, categories }, output) {
  const count = affordable(STOPS, slice.info);
  const names = categories.length ? categories.slice(0, count) : undefined;
  /** @type {[number, number]} */
  const range = names ? [-0.5, names.length - 0.5] : around(extentOf(slice.support, name));
  const xs = names ? [...names.keys()] : Array.from({ length: count }, (_, i) => range[0] + (i * (range[1] - range[0])) / (count - 1));
  const predictions = await slice.predict(xs.map((x) => ({ [name]: names?.[x] ?? x })));
  const stops = xs.map((x, i) => ({ x, name: names?.[x] ?? format.precise(x, (range[1] - range[0]) / count), prediction: predictions[i] }));
  const points = slice.support.map((point, i) => {
    const own = valueOf(point.features, name);
    const spread = ((i * 0.618) % 1) * 0.5 - 0.25;
    return { x: names ? names.indexOf(String(own)) + spread : Number(own), label: point.label, near: slice.nearness(point) };
  }).filter(({ x }) => Number.isFinite(x));
  const { classes, settings } = slice.info;
  const { describeStop, ...picture } = classes.length
    ? probabilities(stops, points, classes, !names)
    : values(stops, points, output, settings?.targets[output] ?? "label", !names);
  return {
    ...picture,
    description: `The fitted curve along ${name}, with ${format.counted(points.length, "support point")}`,
    x: { title: name, range, names },
    describe(x) {
      const stop = nearest(stops, (each) => Math.abs(each.x - x));
      return [`${name} = ${stop.name}`, ...describeStop(stop.prediction)];
    },
  };
}

/** @typedef {Pick<Picture, "y" | "legend" | "draw"> & {describeStop: (prediction: Prediction) => string[]}} Drawing */

/** One line through numbers, or a short level one for each category. @param {Stop[]} stops @param {boolean} joined @returns {Stop[][]} */
const runs = (stops, joined) => (joined ? [stops] : stops.map((stop) => [-0.35, 0.35].map((side) => ({ ...stop, x: stop.x + side }))));

/** @param {Stop[]} run @param {(prediction: Prediction) => number} height @returns {Point[]} */
const course = (run, height) => run.map(({ x, prediction }) => [x, height(prediction)]);

/** @param {Stop[]} stops @param {Placed[]} points @param {number} output @param {string} title @param {boolean} joined @returns {Drawing} */
function values(stops, points, output, title, joined) {
  /** @type {((prediction: Prediction) => number)[]} */
  const [value, lower, upper] = [
    (prediction) => prediction.values[output] ?? prediction.value,
    (prediction) => prediction.intervals[output].lower,
    (prediction) => prediction.intervals[output].upper,
  ];
  const labels = points.map(({ label }) => Number([label].flat()[output]));
  return {
    y: { title, range: around([...bulk(labels), ...stops.map(({ prediction }) => value(prediction))]) },
    legend: [["line accent", "Prediction"], ["band accent", "90% interval"], ["dot point", "Support points"]],
    draw(pen) {
      runs(stops, joined).forEach((run) => pen.band(course(run, upper), course(run, lower), "accent", 0.2));
      points.forEach(({ x, near }, i) => pen.dot([x, labels[i]], "point", emphasis(near)));
      runs(stops, joined).forEach((run) => pen.line(course(run, value), "accent", { width: 2.5 }));
    },
    describeStop(prediction) {
      const [middle, low, high] = [value, lower, upper].map((part) => format.precise(part(prediction), upper(prediction) - lower(prediction)));
      return [`Predicted ${middle} (${low} to ${high})`];
    },
  };
}

/** @param {Stop[]} stops @param {Placed[]} points @param {string[]} classes @param {boolean} joined @returns {Drawing} */
function probabilities(stops, points, classes, joined) {
  return {
    y: { title: "probability", range: [-0.08, 1.04], spell: format.percent },
    legend: classLegend(classes),
    draw(pen) {
      points.forEach(({ x, label, near }) => pen.dot([x, -0.04], classTone(classes.indexOf(String(label))), emphasis(near)));
      classes.forEach((name, i) => runs(stops, joined).forEach((run) =>
        pen.line(course(run, (prediction) => prediction.probabilities[name]), classTone(i), { width: 2.5 })));
    },
    describeStop: (prediction) => [`${prediction.label} (${format.percent(prediction.value)})`],
  };
}
