// uPlot gives a chart its axes and its cursor. What stands on them is drawn with a Pen.

import { html, show } from "./dom.js";
import * as format from "./format.js";
import { Pen, colour } from "./pen.js";
import { legend } from "./widgets.js";

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {[number, number]} range
 * @property {(value: number) => string} [spell]
 * @property {string[]} [names] of categories, which stand at 0, 1, 2…
 *
 * @typedef {object} Picture
 * @property {string} description for those who cannot see it
 * @property {Axis} x
 * @property {Axis} y
 * @property {Parameters<typeof legend>[0]} legend
 * @property {(pen: Pen) => void} draw
 * @property {(x: number, y: number) => string[]} describe what lies under the cursor, a line each
 */

const FONT = "12px Inter, system-ui, sans-serif";
const CHARACTER_WIDTH = 7;
const MOST_NAMES = 8;
const LONGEST_NAME = 12;

/** A range with room around these values. @param {number[]} values @returns {[number, number]} */
export function around(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const room = Math.max((most - least) * 0.06, Math.abs(most) * 1e-9, least === most ? Math.abs(most) * 0.05 || 1 : 0);
  return values.length ? [least - room, most + room] : [0, 1];
}

/** @template T @param {T[]} items @param {(item: T) => number} distance */
export const nearest = (items, distance) => items.reduce((best, item) => (distance(item) < distance(best) ? item : best));

/** @param {Axis} axis @param {number} room in ticks */
function ticks({ range: [least, most], names }, room) {
  if (names) return [...names.keys()].filter((i) => i % Math.ceil(names.length / Math.min(MOST_NAMES, room)) === 0);
  const rough = (most - least) / room;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(least / step);
  return Array.from({ length: Math.floor(most / step) - first + 1 || 0 }, (_, i) => (first + i) * step + 0);
}

/** @param {Axis} axis @param {number} value */
const spell = ({ names, spell, range }, value) =>
  names?.[value].slice(0, LONGEST_NAME) ?? spell?.(value) ?? format.precise(value, (range[1] - range[0]) / 10);

const scheme = matchMedia("(prefers-color-scheme: dark)");

export function chart() {
  const frame = html("div", { class: "plot", role: "img" });
  const key = html("div");
  const tip = html("div", { class: "tip", hidden: true });
  /** @type {Picture} */
  let picture;
  /** @type {uPlot | undefined} */
  let plot;
  const size = () => ({ width: frame.clientWidth, height: frame.clientHeight });

  /** @param {"x" | "y"} name @param {number} spacing of ticks @returns {uPlot.Axis} */
  const axis = (name, spacing) => ({
    scale: name,
    font: FONT,
    stroke: () => colour("muted"),
    grid: { stroke: () => colour("grid"), width: 1 },
    ticks: { show: false },
    gap: 6,
    splits: () => ticks(picture[name], Math.max(3, (name === "x" ? frame.clientWidth : frame.clientHeight) / spacing)),
    values: (_, splits) => splits.map((value) => spell(picture[name], value)),
    size: (_, values) => (name === "x" ? 24 : 12 + CHARACTER_WIDTH * Math.max(3, ...(values ?? []).map((text) => text.length))),
  });

  /** @param {uPlot} plot */
  function showTip(plot) {
    const { left = -1, top = -1 } = plot.cursor;
    tip.hidden = left < 0;
    if (tip.hidden) return;
    show(tip, ...picture.describe(plot.posToVal(left, "x"), plot.posToVal(top, "y")).map((line) => html("div", {}, line)));
    tip.classList.toggle("left", left > plot.over.clientWidth / 2);
  }

  function create() {
    const created = new uPlot({
      ...size(),
      padding: [8, 14, 0, 0],
      legend: { show: false },
      cursor: { drag: { x: false, y: false }, points: { show: false }, y: false },
      scales: { x: { time: false, range: () => picture.x.range }, y: { range: () => picture.y.range } },
      series: [{}, { paths: () => null, points: { show: false } }],
      axes: [axis("x", 70), axis("y", 42)],
      hooks: { draw: [(plot) => new Pen(plot).within(picture.draw)], setCursor: [showTip] },
    }, [picture.x.range, picture.y.range], frame);
    created.over.append(tip);
    const repaint = () => created.redraw(true, true);
    const resizing = new ResizeObserver(() => {
      // A chart that has left the page has no size, and lets go of what would keep it in memory.
      if (frame.isConnected) return created.setSize(size());
      resizing.disconnect();
      scheme.removeEventListener("change", repaint);
      created.destroy();
      plot = undefined;
    });
    resizing.observe(frame);
    scheme.addEventListener("change", repaint);
    return created;
  }

  const [xTitle, yTitle] = [html("p", { class: "x-title" }), html("p", { class: "y-title" })];
  return {
    element: html("figure", {}, yTitle, frame, xTitle, key),
    /** @param {Picture} next */
    paint(next) {
      picture = next;
      frame.setAttribute("aria-label", picture.description);
      show(xTitle, picture.x.title);
      show(yTitle, picture.y.title);
      show(key, legend(picture.legend));
      if (plot) plot.setData([picture.x.range, picture.y.range]);
      else plot = create();
    },
  };
}
