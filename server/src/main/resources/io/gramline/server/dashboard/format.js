// Numbers and times, for people.

export const NONE = "–";

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** So many digits, or all that stand before the point. @param {number | undefined} value */
export function number(value, digits = 3) {
  if (value === undefined) return NONE;
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return Number(value).toExponential(digits - 1).replace(/\.?0*e/, "e");
  return Number(value).toLocaleString("en", {
    maximumSignificantDigits: digits,
    maximumFractionDigits: 0,
    roundingPriority: "morePrecision",
  });
}

/** With the digits that tell it from values this far away. @param {number} value @param {number} spread */
export function precise(value, spread) {
  const digits = Math.ceil(Math.log10(Math.abs(value) / spread)) + 1;
  return number(value, digits > 3 ? Math.min(15, digits) : 3);
}

/** @param {number} value */
export const signed = (value) => (value < 0 ? "−" : "+") + number(Math.abs(value));

/** @param {Count | number} value */
export const count = (value) => Number(value).toLocaleString("en");

/** @param {number} value */
export const compact = (value) => COMPACT.format(value);

/** @param {Count | number} value @param {string} noun */
export const counted = (value, noun) => `${count(value)} ${noun}${Number(value) === 1 ? "" : "s"}`;

/** @param {number | undefined} share */
export const percent = (share) => (share === undefined ? NONE : PERCENT.format(share));

/** @param {number | undefined} perSecond */
export const rate = (perSecond) =>
  perSecond === undefined ? NONE : count(perSecond < 10 ? perSecond.toFixed(1) : Math.round(perSecond));

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 10) return `${Math.max(0, seconds).toFixed(1)} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

/** The time of day, after the date unless that is today. @param {string} timestamp */
export function time(timestamp) {
  const date = new Date(timestamp);
  return date.toDateString() === new Date().toDateString() ? date.toLocaleTimeString() : date.toLocaleString();
}

/** A label or a feature's value. @param {Label} given @returns {string} */
export const value = (given) =>
  Array.isArray(given) ? given.map(value).join(", ") : typeof given === "number" ? number(given) : given;

/** @param {Scores | undefined} scores */
export const error = (scores) => (scores?.errorRate === undefined ? number(scores?.rmse) : percent(scores.errorRate));
