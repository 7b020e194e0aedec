import { listKeys } from "./api.js";
import { html, show } from "./dom.js";
import * as format from "./format.js";
import { ageOf, healthPill } from "./health.js";
import { pager } from "./pager.js";
import { addressOf } from "./route.js";
import { card, note, table } from "./widgets.js";

const PAGE_SIZE = 20;

/** A model's keys, a page at a time. The server does the searching. @param {string} model @returns {Page} */
export function keysCard(model) {
  const search = html("input", { type: "search", placeholder: "Find a key", "aria-label": "Find a key", maxlength: 256 });
  const list = html("div");
  const pages = pager(PAGE_SIZE, () => void refresh().catch(() => {}));
  search.addEventListener("input", pages.restart);

  async function refresh() {
    const page = await pages.load((asked) => listKeys(model, search.value, asked));
    if (!page) return;
    const rows = page.keys.map((info) => [
      html("a", { href: addressOf(model, info.key) }, info.key),
      healthPill(info),
      format.error(info.recent?.model),
      format.error(info.recent?.baseline),
      format.count(info.samplesLearned),
      ageOf(info),
    ]);
    show(list, rows.length
      ? table("keys", ["Key", "Health", "Error", "Baseline", "Samples", "Snapshot age"], rows)
      : note("No key holds that text."));
  }
  return { element: card("keys", "Keys", "Each has a learner of its own. Errors are recent ones.", search, list, pages.element), refresh };
}
