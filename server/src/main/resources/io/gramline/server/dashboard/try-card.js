// A form for one row, and the model's answer to it.

import { reasonOf } from "./api.js";
import { html, show } from "./dom.js";
import { explanation } from "./explanation.js";
import { outputNames } from "./shape-card.js";
import { usualValue } from "./support.js";
import { card, chooser } from "./widgets.js";

/** @param {Subject} subject @param {() => void} onRow called when the user has given another row */
export function tryCard(subject, onRow) {
  /** @type {Map<string, HTMLInputElement>} */
  const inputs = new Map();
  const fields = html("div", { class: "fields" });
  const output = chooser("Output", () => void answer());
  const form = html("form", {}, fields, html("button", { class: "primary" }, "Predict"), output.element);
  const result = html("div", { class: "result", "aria-live": "polite" });
  /** Values go as they were typed, and the server says which are numbers. @type {Features} */
  let row = {};
  /** @type {{info: ModelInfo, support: SupportPoint[]}} */
  let latest;
  let turn = 0;

  async function answer() {
    const own = ++turn;
    row = Object.fromEntries([...inputs].map(([name, input]) => [name, input.value]).filter(([, value]) => value.trim()));
    const shown = await explanation({ subject, ...latest, row, output: output.index() })
      .catch((failure) => [html("p", { class: "banner bad" }, reasonOf(failure))]);
    if (own === turn) show(result, ...shown);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void answer();
    onRow();
  });

  return {
    element: card("trial", "Try a prediction", "An empty field is a missing value. Nothing is learnt from it.", form, result),
    row: () => row,
    /** @param {ModelInfo} info @param {SupportPoint[]} support */
    update(info, support) {
      latest = { info, support };
      output.offer(outputNames(info, support));
      const names = info.features.map(({ name }) => name);
      if ([...inputs.keys()].some((name) => !names.includes(name))) {
        inputs.clear();
        fields.replaceChildren();
      }
      const added = info.features.filter(({ name }) => !inputs.has(name));
      for (const feature of added) {
        const list = `categories-${inputs.size}`;
        const input = html("input", { value: usualValue(support, feature), list, autocomplete: "off" });
        inputs.set(feature.name, input);
        fields.append(html("label", { class: "field" }, html("span", {}, feature.name), input, html("datalist", { id: list })));
      }
      for (const { name, categories } of info.features) {
        const list = inputs.get(name)?.list;
        if (list && list.options.length !== categories.length) show(list, ...categories.map((value) => html("option", { value })));
      }
      if (added.length > 0) void answer();
    },
  };
}
