// Draws on a chart, in the chart's own units and the style sheet's colours.

const CLASS_COLOURS = 8;

/** @typedef {[x: number, y: number]} Point */

/** @param {string} tone a variable of page.css */
export const colour = (tone) => getComputedStyle(document.documentElement).getPropertyValue(`--${tone}`);

/** @param {number} index */
export const classTone = (index) => `class-${index % CLASS_COLOURS}`;

export class Pen {
  /** @type {Map<string, string>} */
  #colours = new Map();

  /** @param {uPlot} plot */
  constructor(plot) {
    this.plot = plot;
    this.canvas = plot.ctx;
  }

  /** Keeps a drawing inside the axes. @param {(pen: Pen) => void} draw */
  within(draw) {
    const { left, top, width, height } = this.plot.bbox;
    this.canvas.save();
    this.canvas.beginPath();
    this.canvas.rect(left, top, width, height);
    this.canvas.clip();
    draw(this);
    this.canvas.restore();
  }

  /** @param {Point} point @returns {Point} */
  #place([x, y]) {
    return [this.plot.valToPos(x, "x", true), this.plot.valToPos(y, "y", true)];
  }

  /** @param {string} tone @param {number} opacity @param {Point[]} points */
  #begin(tone, opacity, points) {
    const paint = this.#colours.get(tone) ?? colour(tone);
    this.#colours.set(tone, paint);
    Object.assign(this.canvas, { fillStyle: paint, strokeStyle: paint, globalAlpha: opacity, lineJoin: "round", lineCap: "round" });
    this.canvas.beginPath();
    points.forEach((point) => this.canvas.lineTo(...this.#place(point)));
  }

  /** @param {Point[]} points @param {string} tone */
  line(points, tone, { width = 2, opacity = 1, dashed = false } = {}) {
    this.#begin(tone, opacity, points);
    this.canvas.lineWidth = width * devicePixelRatio;
    this.canvas.setLineDash(dashed ? [4 * devicePixelRatio, 5 * devicePixelRatio] : []);
    this.canvas.stroke();
  }

  /** @param {Point[]} upper @param {Point[]} lower @param {string} tone @param {number} opacity */
  band(upper, lower, tone, opacity) {
    this.#begin(tone, opacity, [...upper, ...[...lower].reverse()]);
    this.canvas.fill();
  }

  /** @param {Point} point @param {string} tone */
  dot(point, tone, { radius = 3, opacity = 1 } = {}) {
    this.#begin(tone, opacity, []);
    this.canvas.arc(...this.#place(point), radius * devicePixelRatio, 0, 2 * Math.PI);
    this.canvas.fill();
  }

  /** Fills the chart with a square grid of cells, given row by row from the top, and blends them. @param {{tone: string, opacity: number}[]} cells */
  wash(cells) {
    const side = Math.sqrt(cells.length);
    const grid = new OffscreenCanvas(side, side);
    const small = /** @type {OffscreenCanvasRenderingContext2D} */ (grid.getContext("2d"));
    cells.forEach(({ tone, opacity }, i) => {
      this.#begin(tone, 1, []);
      Object.assign(small, { fillStyle: this.canvas.fillStyle, globalAlpha: opacity });
      small.fillRect(i % side, Math.floor(i / side), 1, 1);
    });
    const { left, top, width, height } = this.plot.bbox;
    this.canvas.imageSmoothingQuality = "high";
    this.canvas.drawImage(grid, left, top, width, height);
  }
}
