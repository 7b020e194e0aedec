// The small pieces that pages are made of.

import { html, svg } from "./dom.js";

/** @param {string} name its class @param {string} title @param {string} hint @param {Child[]} content */
export const card = (name, title, hint, ...content) =>
  html("section", { class: `card ${name}` }, html("h2", {}, title), html("p", { class: "hint" }, hint), ...content);

/** @param {string} name @param {string} figure @param {Child[]} remarks */
export const tile = (name, figure, ...remarks) =>
  html("div", { class: "tile" }, html("h3", {}, name), html("strong", {}, figure), html("small", {}, ...remarks));

/** @param {string} tone @param {string} text @param {string} [explanation] */
export const pill = (tone, text, explanation = "") => html("span", { class: `pill ${tone}`, title: explanation }, text);

/** @param {Child[]} text */
export const note = (...text) => html("p", { class: "note" }, ...text);

/** Stands for data that the token may not read. @param {string} scope */
export const locked = (scope) => note("This needs a token with the ", html("code", {}, scope), " scope.");

/** @param {string} tone @param {number} share from 0 to 1 @param {number} [start] */
export const bar = (tone, share, start = 0) =>
  svg("svg", { class: `bar ${tone}`, "aria-hidden": "true" },
    svg("rect", { x: `${100 * start}%`, width: `${100 * (Math.min(1, share) || 0)}%`, height: "100%", rx: 3 }));

/** @param {{name: Child, tone: string, share: number, figure: string}[]} rows */
export const bars = (rows) =>
  html("div", { class: "bars" }, ...rows.flatMap(({ name, tone, share, figure }) =>
    [html("span", {}, name), bar(tone, share), html("b", {}, figure)]));

/** @param {[swatch: string, text: string][]} entries */
export const legend = (entries) =>
  html("ul", { class: "legend" }, ...entries.map(([swatch, text]) => html("li", {}, html("i", { class: swatch }), text)));

/** @param {string} name its class @param {string[]} headings @param {Child[][]} rows */
export const table = (name, headings, rows) =>
  html("div", { class: "scroll" },
    html("table", { class: name },
      html("thead", {}, html("tr", {}, ...headings.map((heading) => html("th", {}, heading)))),
      html("tbody", {}, ...rows.map((cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell)))))));

/** A labelled drop-down list, which hides while it has nothing to choose between. @param {string} name @param {() => void} onChange */
export function chooser(name, onChange) {
  const select = html("select");
  const element = html("label", { class: "chooser", hidden: true }, name, select);
  select.addEventListener("change", onChange);
  return {
    element,
    chosen: () => select.value,
    index: () => Math.max(0, select.selectedIndex),
    /** Keeps the choice if it is still there. @param {string[]} values @param {string} [preferred] */
    offer(values, preferred = values[0]) {
      if (values.length === select.length && values.every((value, i) => value === select.options[i].value)) return;
      const kept = select.length > 0 && values.includes(select.value) ? select.value : preferred;
      select.replaceChildren(...values.map((value) => new Option(value || "nothing", value, false, value === kept)));
      element.hidden = values.length < 2;
    },
  };
}
