// The server gives totals. A rate is the rise of one over the last few seconds.

const WINDOW_MILLIS = 6000;
const SHORTEST_MILLIS = 500;

/** @typedef {{at: number, total: number}} Reading */

/** @type {Map<string, Reading[]>} */
const readings = new Map();

/** Undefined until there are two readings. @param {string[]} name @param {number} total */
function rateOf(name, total) {
  const id = JSON.stringify(name);
  const at = performance.now();
  const all = readings.get(id) ?? [];
  // A total falls with a rollback or a restart.
  const kept = all.some((reading) => reading.total > total)
    ? []
    : all.filter((reading, i) => i === all.length - 1 || at - reading.at < WINDOW_MILLIS);
  readings.set(id, [...kept, { at, total }]);
  const first = kept[0];
  return first && at - first.at > SHORTEST_MILLIS ? (1000 * (total - first.total)) / (at - first.at) : undefined;
}

/** @param {ModelInfo} info */
export const ratesOf = (info) => ({
  samples: rateOf(["samples", info.model, info.key], Number(info.samplesLearned)),
  predictions: rateOf(["predictions", info.model, info.key], Number(info.predictedRows) + Number(info.counts.scored)),
});
