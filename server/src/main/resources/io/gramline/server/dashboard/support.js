// What the support points tell of the data: the range of a feature, and its usual value.

/** A request or a reply holds about this many values, however many features or classes a model has. */
const VALUES_A_CALL = 20_000;

/** The share of points at each end that a range leaves out, so that one wild value does not flatten a chart. */
const TAIL = 0.005;

/** Points count as near within this squared share of the ranges, or if they are among this share of the nearest. */
const NEAR = { distance: 0.003, share: 0.04 };

/** How many rows to ask for. @param {number} wanted @param {ModelInfo} info */
export const affordable = (wanted, info) =>
  Math.min(wanted, Math.max(16, Math.floor(VALUES_A_CALL / (info.features.length + info.classes.length))));

/** @param {Features} features @param {string} name */
export const valueOf = (features, name) => (Object.hasOwn(features, name) ? features[name] : undefined);

/** @template T @param {T[]} items @param {number} most */
export const evenly = (items, most) =>
  items.filter((_, i) => Math.floor(((i + 1) * most) / items.length) > Math.floor((i * most) / items.length));

/** In rising order. @param {SupportPoint[]} support @param {string} name */
const numbersOf = (support, name) =>
  support.map((point) => valueOf(point.features, name)).filter((value) => typeof value === "number").sort((a, b) => a - b);

/** @param {number[]} values @returns {number[]} the least and the most but for the tails; none if there are none */
export function bulk(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const tail = Math.floor(TAIL * sorted.length);
  return sorted.length ? [sorted[tail], sorted[sorted.length - 1 - tail]] : [];
}

/** @param {SupportPoint[]} support @param {string} name */
export const extentOf = (support, name) => bulk(numbersOf(support, name));

/** The first category, or the median. @param {SupportPoint[]} support @param {Feature} feature */
export function usualValue(support, { name, categories }) {
  const numbers = numbersOf(support, name);
  return categories[0] ?? numbers[numbers.length >> 1] ?? "";
}

/**
 * Gives how near a point lies to a row, from 0 to 1, in the features that matter to the model.
 * @param {SupportPoint[]} support @param {Feature[]} features @param {Features} row
 * @returns {(point: SupportPoint) => number}
 */
export function nearness(support, features, row) {
  const total = features.reduce((sum, { relevance }) => sum + relevance, 0);
  const measures = features.map(({ name, categories, relevance }) => {
    const [least = 0, most = 0] = extentOf(support, name);
    const held = valueOf(row, name);
    /** @param {SupportPoint} point */
    return (point) => {
      const own = valueOf(point.features, name);
      const gap = categories.length ? Number(String(own) !== held) : (Number(own) - Number(held)) / (most - least);
      return (relevance / total) * gap * gap || 0;
    };
  });
  /** @param {SupportPoint} point */
  const distance = (point) => measures.reduce((sum, measure) => sum + measure(point), 0);
  const distances = support.map(distance).sort((a, b) => a - b);
  const reach = Math.max(NEAR.distance, distances[Math.floor(NEAR.share * distances.length)] ?? 0);
  return (point) => Math.exp(-distance(point) / reach);
}
