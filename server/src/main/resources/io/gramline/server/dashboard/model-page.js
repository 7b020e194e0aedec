// The page of a model, or of one of its keys.

import { getHistory, getModel, inspect, isRefusal, listVersions } from "./api.js";
import { deadLettersCard } from "./dead-letters-card.js";
import { html, show } from "./dom.js";
import { errorCard } from "./error-card.js";
import { relevanceCard, settingsCard, versionsCard } from "./fact-cards.js";
import * as format from "./format.js";
import { ageOf, healthOf, healthPill, kindOf, verdict } from "./health.js";
import { keysCard } from "./keys-card.js";
import { outcomesCard } from "./outcomes-card.js";
import { ratesOf } from "./rates.js";
import { addressOf } from "./route.js";
import { shapeCard } from "./shape-card.js";
import { affordable } from "./support.js";
import { tryCard } from "./try-card.js";
import { bar, locked, note, tile } from "./widgets.js";

const MOST_POINTS = 512;

/** @param {Subject} subject @returns {Page} */
export function modelPage(subject) {
  const title = html("div");
  const tiles = html("div", { class: "tiles" });
  const keys = keysCard(subject.model);
  const learner = learnerCards(subject);
  const deadLetters = deadLettersCard(subject);
  keys.element.hidden = learner.element.hidden = true;
  const element = html("div", { class: "page" }, title, tiles, keys.element, learner.element, deadLetters.element);

  async function refresh() {
    const info = await getModel(subject);
    show(title, ...heading(info));
    show(tiles, ...figures(info));
    deadLetters.update(info.counts.rejected);
    keys.element.hidden = info.keys === 0;
    learner.element.hidden = Number(info.version) === 0;
    await Promise.all([keys.element.hidden || keys.refresh(), learner.element.hidden || learner.update(info)]);
  }
  return { element, refresh };
}

/** The cards that need a learner, which a model with keys may not have itself. @param {Subject} subject */
function learnerCards(subject) {
  const errors = errorCard();
  const outcomes = outcomesCard();
  const trial = tryCard(subject, () => shape.redraw());
  const shape = shapeCard(subject, trial.row);
  const facts = html("div", { class: "thirds" });
  const guarded = [shape.element, outcomes.element, trial.element];
  let mayInspect = true;
  let shown = "";

  /** @param {ModelInfo} info */
  async function showLearnt(info) {
    try {
      const { support, latest } = await inspect(subject, affordable(MOST_POINTS, info), []);
      outcomes.update(info, latest);
      trial.update(info, support);
      await shape.update(info, support);
    } catch (failure) {
      if (!isRefusal(failure, 403)) throw failure;
      mayInspect = false;
      guarded.forEach((card) => card.replaceChildren(...[...card.children].slice(0, 2), locked("predict")));
    }
  }

  return {
    element: html("div", { class: "learner" }, shape.element, errors.element, trial.element, outcomes.element, facts),
    /** @param {ModelInfo} info */
    async update(info) {
      const state = JSON.stringify([info.version, info.latestVersion, info.pinned, info.settings]);
      if (state === shown) return;
      const [history, { versions }] = await Promise.all([getHistory(subject), listVersions(subject), mayInspect && showLearnt(info)]);
      errors.update(info, history);
      show(facts, relevanceCard(info), settingsCard(info), versionsCard(versions));
      shown = state;
    },
  };
}

/** @param {ModelInfo} info */
function heading(info) {
  const [tone, , explanation] = healthOf(info);
  return [
    html("nav", { class: "trail" }, html("a", { href: "#" }, "Models"),
      info.key !== "" && html("a", { href: addressOf(info.model, "") }, info.model)),
    html("div", { class: "heading" }, html("h1", {}, info.key || info.model), healthPill(info)),
    note(kindOf(info), tone === "warn" && ` · ${explanation}`),
    tone === "bad" && html("p", { class: "banner bad" }, explanation),
  ];
}

/** @param {ModelInfo} info */
function figures(info) {
  const rates = ratesOf(info);
  const { model, baseline } = info.recent ?? {};
  const budget = info.inForce?.budget;
  return [
    tile(model?.errorRate === undefined ? "Recent RMSE" : "Recent error rate", format.error(model),
      verdict(info.recent), format.error(baseline) !== format.NONE && ` (${format.error(baseline)})`),
    model?.coverage !== undefined && tile("Coverage", format.percent(model.coverage), "inside the 90% interval"),
    tile("Samples a second", format.rate(rates.samples), `${format.count(info.counts.rejected)} rejected so far`),
    info.key === "" && tile("Predictions a second", format.rate(rates.predictions), "here, or through Kafka"),
    budget === undefined
      ? tile("Support points", format.count(info.supportPoints), "over all keys")
      : tile("Budget in use", `${format.count(info.supportPoints)} / ${format.count(budget)}`, bar("accent", info.supportPoints / budget)),
    tile("Snapshot age", ageOf(info), Number(info.version) > 0 ? `version ${info.version}` : info.keys > 0 && "of the newest key"),
  ];
}
