// The error's history, as it is drawn.

const MOST_DRAWN = 100;

/** An error rate needs more samples than an RMSE to mean anything. */
const SHORTEST = { rate: 16, rmse: 4 };

/** @typedef {{first: number, last: number, error: number, baseline: number}} Span */

/** @param {Span} span */
const length = (span) => span.last - span.first + 1;

/** Joins the spans that are so short that a chart would show only their noise. @param {ErrorSpan[]} given @param {boolean} classifies */
export function steadied(given, classifies) {
  const shortest = Math.max(classifies ? SHORTEST.rate : SHORTEST.rmse, Number(given.at(-1)?.last) / MOST_DRAWN);
  const power = classifies ? 1 : 2;
  /** @type {(a: Span, b: Span, series: "error" | "baseline") => number} */
  const mean = (a, b, series) =>
    ((length(a) * a[series] ** power + length(b) * b[series] ** power) / (length(a) + length(b))) ** (1 / power);
  /** @type {Span[]} */
  const spans = [];
  given.forEach(({ first, last, error, baseline }, i) => {
    const span = { first: Number(first), last: Number(last), error, baseline };
    const before = spans.at(-1);
    if (before && (length(before) < shortest || (i === given.length - 1 && length(span) < shortest / 2))) {
      Object.assign(before, { last: span.last, error: mean(before, span, "error"), baseline: mean(before, span, "baseline") });
    } else {
      spans.push(span);
    }
  });
  return spans;
}
