import { isRefusal, newestDeadLetters, reasonOf } from "./api.js";
import { html, show } from "./dom.js";
import * as format from "./format.js";
import { card, locked, note } from "./widgets.js";

const LISTED = 8;
const LONGEST_RECORD = 300;

/** Each listing reads Kafka, so it waits for a sign of change, or for a long time. */
const SOONEST_MILLIS = 5000;
const LATEST_MILLIS = 60_000;

/** @param {Subject} subject with an empty model for the records of all, and of none */
export function deadLettersCard(subject) {
  const list = html("div", {}, note("Loading…"));
  let loadedAt = -Infinity;
  let loadedFor = "";

  async function load() {
    loadedAt = Infinity;
    try {
      const { deadLetters } = await newestDeadLetters(subject, LISTED);
      show(list, deadLetters.length ? html("ol", {}, ...deadLetters.map(entry)) : note("None lately."));
    } catch (failure) {
      if (isRefusal(failure, 403)) return show(list, locked("admin"));
      show(list, note(`They cannot be read: ${reasonOf(failure)}.`));
    }
    loadedAt = performance.now();
  }

  return {
    element: card("dead-letters", "Dead letters", "The newest records that could not be learnt, and why.", list),
    /** Does not wait, since Kafka may be down. @param {string} rejected changes when there may be more */
    update(rejected) {
      if (performance.now() - loadedAt > (rejected === loadedFor ? LATEST_MILLIS : SOONEST_MILLIS)) {
        loadedFor = rejected;
        void load();
      }
    },
  };
}

/** @param {DeadLetter} letter */
function entry(letter) {
  const record = letter.sample
    ? JSON.stringify(Object.fromEntries(Object.entries(letter.sample).filter(([, value]) => value?.length !== 0)))
    : new TextDecoder().decode(Uint8Array.from(atob(letter.value), (byte) => byte.charCodeAt(0)));
  return html("li", {},
    html("b", {}, letter.reason),
    html("small", {}, [format.time(letter.time), letter.model, letter.key].filter(Boolean).join(" · ")),
    html("code", {}, record.length > LONGEST_RECORD ? `${record.slice(0, LONGEST_RECORD)}…` : record));
}
