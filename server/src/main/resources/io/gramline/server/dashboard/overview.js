// The first page: every model at a glance.

import { getHistory, listModels } from "./api.js";
import { deadLettersCard } from "./dead-letters-card.js";
import { html, show, svg } from "./dom.js";
import * as format from "./format.js";
import { ageOf, errorOf, healthOf, healthPill, kindOf, verdict } from "./health.js";
import { pager } from "./pager.js";
import { ratesOf } from "./rates.js";
import { addressOf } from "./route.js";
import { steadied } from "./spans.js";
import { bars, note, tile } from "./widgets.js";

const PAGE_SIZE = 24;

/** @typedef {ReturnType<typeof ratesOf>} Rates */

/** @returns {Page} */
export function overview() {
  const tiles = html("div", { class: "tiles" });
  const cards = html("div", { class: "models" });
  const pages = pager(PAGE_SIZE, () => void refresh().catch(() => {}));
  const deadLetters = deadLettersCard({ model: "", key: "" });
  const element = html("div", { class: "page" }, html("h1", {}, "Models"), tiles, cards, pages.element, deadLetters.element);

  async function refresh() {
    const page = await pages.load(listModels);
    if (!page) return;
    const { models, lagSamples } = page;
    const rates = models.map(ratesOf);
    const histories = await Promise.all(models.map(({ model, version }) =>
      Number(version) > 0 ? getHistory({ model, key: "" }).catch(() => undefined) : undefined));
    const scope = pages.element.hidden ? "over all models" : "on this page";
    const troubled = models.filter((info) => ["warn", "bad"].includes(healthOf(info)[0])).length;
    show(tiles,
      tile(pages.element.hidden ? "Models" : "Models on this page", format.count(models.length), troubled ? `${troubled} with a warning` : "no warnings"),
      tile("Samples a second", format.rate(sum(rates.map((rate) => rate.samples))), scope),
      tile("Predictions a second", format.rate(sum(rates.map((rate) => rate.predictions))), scope),
      lagSamples === undefined
        ? tile("Lag", format.NONE, "Kafka has not answered")
        : tile("Lag", format.count(lagSamples), "samples yet to be served"));
    show(cards, ...(models.length ? models.map((info, i) => modelCard(info, rates[i], histories[i])) : [firstSteps()]));
    deadLetters.update(models.map((info) => info.counts.rejected).join());
  }
  return { element, refresh };
}

/** @param {(number | undefined)[]} rates */
const sum = (rates) =>
  rates.length && rates.every((rate) => rate === undefined) ? undefined : rates.map((rate) => rate ?? 0).reduce((a, b) => a + b, 0);

/** @param {ModelInfo} info @param {Rates} rates @param {ErrorHistory | undefined} history */
function modelCard(info, rates, history) {
  const { model, baseline } = info.recent ?? {};
  const largest = Math.max(errorOf(model) ?? 0, errorOf(baseline) ?? 0);
  /** @type {(name: string, tone: string, scores?: Scores) => Parameters<typeof bars>[0][0]} */
  const row = (name, tone, scores) => ({ name, tone, share: (errorOf(scores) ?? 0) / largest, figure: format.error(scores) });
  return html("a", { class: "card model", href: addressOf(info.model, "") },
    html("div", { class: "heading" }, html("h2", {}, info.model), healthPill(info)),
    html("p", { class: "hint" }, kindOf(info)),
    sparkline(steadied(history?.spans ?? [], info.classes.length > 0)),
    html("p", { class: "verdict" }, "Recent error: ", html("b", {}, verdict(info.recent))),
    bars([row("Model", "accent", model), row("Naive baseline", "muted", baseline)]),
    html("dl", { class: "figures" }, ...[
      ["samples/s", format.rate(rates.samples)],
      ["predictions/s", format.rate(rates.predictions)],
      ["snapshot age", ageOf(info)],
    ].map(([name, figure]) => html("div", {}, html("dt", {}, name), html("dd", {}, figure)))));
}

/** The error over the model's life, under the baseline's. @param {import("./spans.js").Span[]} spans */
function sparkline(spans) {
  if (spans.length < 2) return undefined;
  const [first, last] = [spans[0].last, spans[spans.length - 1].last];
  const top = Math.max(...spans.flatMap((span) => [span.error, span.baseline])) || 1;
  /** @param {"error" | "baseline"} series */
  const points = (series) =>
    spans.map((span) => `${(100 * (span.last - first)) / (last - first)},${100 - (95 * span[series]) / top}`).join(" ");
  return svg("svg", { class: "sparkline", viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" },
    svg("title", {}, "The error over time, and the naive baseline's"),
    svg("polygon", { points: `0,100 ${points("error")} 100,100` }),
    svg("polyline", { class: "baseline", points: points("baseline") }),
    svg("polyline", { points: points("error") }));
}

function firstSteps() {
  const sample = { samples: [{ model: "heat", features: { temp: 3 }, label: 41 }] };
  return html("section", { class: "card first-steps" },
    html("h2", {}, "No models yet"),
    note("A model appears here with its first sample. Feed it a file:"),
    html("pre", {}, "gramline feed data.csv --model demand"),
    note("Or send one sample:"),
    html("pre", {}, `curl -d '${JSON.stringify(sample)}' ${new URL("v1/learn", location.href)}`));
}
