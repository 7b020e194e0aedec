// What a model has learnt: its curve along one feature, or a classifier's regions over two.

import { inspect, isRefusal, reasonOf } from "./api.js";
import { chart } from "./chart.js";
import { curve } from "./curve.js";
import { html, show } from "./dom.js";
import { regions } from "./regions.js";
import { nearness } from "./support.js";
import { card, chooser, note } from "./widgets.js";

/**
 * @typedef {object} Slice a model, seen along some features while the others are held
 * @property {ModelInfo} info
 * @property {SupportPoint[]} support
 * @property {(point: SupportPoint) => number} nearness to the held values
 * @property {(changes: Features[]) => Promise<Prediction[]>} predict
 */

const NAMED_HELD = 4;

/** @param {Subject} subject @param {() => Features} heldRow */
export function shapeCard(subject, heldRow) {
  const figure = chart();
  const caption = note();
  const [along, against, output] = ["Along", "and", "Output"].map((name) => chooser(name, redraw));
  /** @type {{info: ModelInfo, support: SupportPoint[]} | undefined} */
  let latest;
  let turn = 0;

  function redraw() {
    paint().catch((failure) => show(caption, reasonOf(failure)));
  }

  async function paint() {
    if (!latest) return;
    const { info, support } = latest;
    const own = ++turn;
    const [x, y] = chosenFeatures(info);
    const row = heldRow();
    const held = info.features.filter((feature) => feature !== x && feature !== y);
    /** @type {Slice} */
    const slice = {
      info,
      support,
      nearness: nearness(support, held, row),
      predict: async (changes) => (await inspect(subject, 0, changes.map((change) => ({ ...row, ...change })))).predictions,
    };
    try {
      const picture = await (y ? regions(slice, x, y) : curve(slice, x, output.index()));
      if (own !== turn) return;
      figure.paint(picture);
      show(caption, describeHeld(held, row));
    } catch (failure) {
      if (!isRefusal(failure, 400)) throw failure;
      show(caption, `The row in the form is refused: ${reasonOf(failure)}`);
    }
  }

  /** @param {ModelInfo} info @returns {[Feature, Feature | undefined]} */
  function chosenFeatures({ features, classes }) {
    const numeric = features.filter(({ categories }) => categories.length === 0);
    const best = [...numeric].sort((a, b) => b.relevance - a.relevance).slice(0, classes.length ? 2 : 1);
    const preferred = numeric.filter((feature) => best.includes(feature));
    along.offer(features.map(({ name }) => name), preferred[0]?.name);
    const x = features[along.index()];
    const others = classes.length && numeric.includes(x) ? numeric.filter((feature) => feature !== x) : [];
    against.offer(others.length ? ["", ...others.map(({ name }) => name)] : [], preferred.find((feature) => feature !== x)?.name);
    return [x, others.find(({ name }) => name === against.chosen())];
  }

  return {
    element: card("shape", "What it has learnt", "The model that is served now, and its support points.",
      html("div", { class: "controls" }, along.element, against.element, output.element), figure.element, caption),
    redraw,
    /** @param {ModelInfo} info @param {SupportPoint[]} support */
    async update(info, support) {
      latest = { info, support };
      output.offer(outputNames(info, support));
      await paint();
    },
  };
}

/** @param {ModelInfo} info @param {SupportPoint[]} support */
export const outputNames = (info, support) =>
  [support[0]?.label].flat().map((_, i) => info.settings?.targets[i] ?? `output ${i}`);

/** @param {Feature[]} held @param {Features} row */
function describeHeld(held, row) {
  if (held.length === 0) return "";
  const values = new Map(Object.entries(row));
  const named = held.length > NAMED_HELD
    ? "The other features are held"
    : `With ${held.map(({ name }) => `${name} ${values.has(name) ? `= ${values.get(name)}` : "missing"}`).join(", ")},`;
  return `${named} as in “Try a prediction”. Points far from that are faint.`;
}
