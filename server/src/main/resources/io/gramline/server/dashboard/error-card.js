import { around, chart, nearest } from "./chart.js";
import * as format from "./format.js";
import { steadied } from "./spans.js";
import { card } from "./widgets.js";

/** @typedef {import("./pen.js").Point} Point */

export function errorCard() {
  const figure = chart();
  return {
    element: card("errors", "Error over time", "Each sample is predicted before it is learnt. The baseline is a naive rule.", figure.element),
    /** @param {ModelInfo} info @param {ErrorHistory} history */
    update: (info, history) => figure.paint(picture(info.classes.length > 0, history)),
  };
}

/** @param {boolean} classifies @param {ErrorHistory} history @returns {import("./chart.js").Picture} */
function picture(classifies, { spans: given, drifts, retunings }) {
  const spans = steadied(given, classifies);
  const spell = classifies ? format.percent : format.number;
  const [first, last] = [spans[0]?.first ?? 1, spans.at(-1)?.last ?? 1];
  const top = around([0, ...spans.flatMap((span) => [span.error, span.baseline])])[1] * 1.06;
  /** @param {"error" | "baseline"} series @returns {Point[]} */
  const course = (series) => spans.flatMap((span, i) =>
    [...(i === 0 ? [first] : []), (span.first + span.last) / 2, ...(i === spans.length - 1 ? [last] : [])]
      .map((x) => /** @type {Point} */ ([x, span[series]])));
  const marks = [
    ...retunings.map((at) => ({ at: Number(at), tone: "good", name: "Retuned" })),
    ...drifts.map((at) => ({ at: Number(at), tone: "bad", name: "Drift" })),
  ];
  return {
    description: `The error over ${format.counted(last, "sample")}, with ${format.counted(drifts.length, "drift")} and ${format.counted(retunings.length, "retuning")} marked`,
    x: { title: "samples learnt", range: [first - 1, Math.max(last, 10)], spell: format.compact },
    y: { title: classifies ? "error rate" : "RMSE", range: [0, top], spell },
    legend: [["line accent", "Model"], ["dashes muted", "Naive baseline"], ["dot bad", "Drift"], ["dot good", "Retuned"]],
    draw(pen) {
      for (const { at, tone } of marks) {
        pen.line([[at, 0], [at, 0.975 * top]], tone, { width: 1, opacity: 0.35 });
        pen.dot([at, 0.975 * top], tone, { radius: 3.5 });
      }
      pen.band(course("error"), [[first, 0], [last, 0]], "accent", 0.14);
      pen.line(course("baseline"), "muted", { width: 1.5, dashed: true });
      pen.line(course("error"), "accent");
    },
    describe(x) {
      if (spans.length === 0) return ["Nothing is scored yet"];
      const span = nearest(spans, (each) => Math.max(each.first - x, x - each.last));
      return [
        `Samples ${format.count(span.first)} to ${format.count(span.last)}`,
        `Model ${spell(span.error)}`,
        `Baseline ${spell(span.baseline)}`,
        ...marks.filter(({ at }) => at >= span.first && at <= span.last)
          .map(({ at, name }) => `${name} at ${format.count(at)}`),
      ];
    },
  };
}
