// The picture of a classifier over two numeric features.

import { around } from "./chart.js";
import { classLegend, emphasis } from "./curve.js";
import * as format from "./format.js";
import { classTone } from "./pen.js";
import { affordable, extentOf, valueOf } from "./support.js";

const CELLS = 44 * 44;

/**
 * @param {import("./shape-card.js").Slice} slice @param {Feature} across @param {Feature} up
 * @returns {Promise<import("./chart.js").Picture>}
 */
export async function regions({ info, support, nearness, predict }, across, up) {
  const { classes } = info;
  const side = Math.floor(Math.sqrt(affordable(CELLS, info)));
  const [left, right] = around(extentOf(support, across.name));
  const [bottom, top] = around(extentOf(support, up.name));
  const predictions = await predict(Array.from({ length: side * side }, (_, i) => ({
    [across.name]: left + (((i % side) + 0.5) * (right - left)) / side,
    [up.name]: top - ((Math.floor(i / side) + 0.5) * (top - bottom)) / side,
  })));
  /** @param {Label | undefined} label */
  const toneOf = (label) => classTone(Math.max(0, classes.indexOf(String(label))));
  /** @param {number} share */
  const cell = (share) => Math.max(0, Math.min(side - 1, Math.floor(share * side)));
  const chance = 1 / Math.max(2, classes.length);
  return {
    description: `The predicted class over ${across.name} and ${up.name}, with ${format.counted(support.length, "support point")}`,
    x: { title: across.name, range: [left, right] },
    y: { title: up.name, range: [bottom, top] },
    legend: [...classLegend(classes), ["band muted", "Deeper colour is surer"]],
    draw(pen) {
      pen.wash(predictions.map(({ label, value }) => ({ tone: toneOf(label), opacity: (0.36 * (value - chance)) / (1 - chance) })));
      for (const point of support) {
        /** @type {import("./pen.js").Point} */
        const place = [Number(valueOf(point.features, across.name)), Number(valueOf(point.features, up.name))];
        const { radius, opacity } = emphasis(nearness(point));
        pen.dot(place, "card", { radius: radius + 1, opacity });
        pen.dot(place, toneOf(point.label), { radius, opacity });
      }
    },
    describe(x, y) {
      const { label, value } = predictions[cell((top - y) / (top - bottom)) * side + cell((x - left) / (right - left))];
      return [
        `${across.name} = ${format.precise(x, (right - left) / side)}, ${up.name} = ${format.precise(y, (top - bottom) / side)}`,
        `${label} (${format.percent(value)})`,
      ];
    },
  };
}
