// The frame of a chart: time runs across, the same on every chart, and a scale runs up.
"use strict";

const PLOT = { width: 330, left: 40, right: 4, top: 8, bottom: 20 };

/** @typedef {ReturnType<Period["range"]>} TimeRange */

class Plot {
  #range;
  #height;
  #low;
  #high;

  /** @param {TimeRange} range @param {number} height @param {number} low @param {number} high */
  constructor(range, height, low = 0, high = 1) {
    this.#range = range;
    this.#height = height;
    this.#low = low;
    this.#high = high;
  }

  /** @param {number} time In milliseconds. */
  x(time) {
    const { start, end } = this.#range;
    const share = Math.min(Math.max((time - start) / (end - start), 0), 1);
    return Math.round((PLOT.left + share * (PLOT.width - PLOT.left - PLOT.right)) * 10) / 10;
  }

  /** @param {number} value */
  y(value) {
    return Math.round((PLOT.top + ((this.#high - value) / (this.#high - this.#low)) * this.#height) * 10) / 10;
  }

  /** @param {string} look @param {number} from @param {number} to @param {number} bottom @param {number} top */
  box(look, from, to, bottom, top) {
    const [x, y] = [this.x(from), this.y(top)];
    return svg("rect", { class: look, x, y, width: Math.max(this.x(to) - x, 1), height: this.y(bottom) - y, rx: 2 });
  }

  /** A dashed line with its meaning, and a wash over the side on which the door locks. @param {number} value @param {string} label @param {"below" | "above"} side */
  limit(value, label, side) {
    const { start, end } = this.#range;
    const y = this.y(value);
    return svg(
      "g",
      { class: "limit" },
      side === "below" ? this.box("", start, end, this.#low, value) : this.box("", start, end, value, this.#high),
      svg("path", { d: `M${PLOT.left} ${y}H${this.x(end)}` }),
      svg("text", { x: this.x(end) - 4, y: side === "below" ? y + 12 : y - 4, "text-anchor": "end" }, label),
    );
  }

  /** @param {string} description For a screen reader. @param {[value: number, label: string][]} scale @param {...Child} marks */
  draw(description, scale, ...marks) {
    const floor = PLOT.top + this.#height;
    const right = PLOT.width - PLOT.right;
    const across = this.#range.ticks.flatMap(({ at, label, labelAt = at }) => [
      svg("path", { class: "grid", d: `M${this.x(at)} ${PLOT.top}V${floor + 3}` }),
      svg("text", { x: Math.min(this.x(labelAt), right - 12), y: floor + 16, "text-anchor": "middle" }, label),
    ]);
    const up = scale.flatMap(([value, label]) => [
      svg("path", { class: "grid", d: `M${PLOT.left} ${this.y(value)}H${right}` }),
      svg("text", { class: "scale", x: PLOT.left - 6, y: this.y(value) + 4, "text-anchor": "end" }, label),
    ]);
    const viewBox = `0 0 ${PLOT.width} ${floor + PLOT.bottom}`;
    return svg("svg", { class: "chart", viewBox, role: "img", "aria-label": description }, ...across, ...up, ...marks);
  }
}

/** Round values for a scale that covers these two, in at most five steps. @param {number} low @param {number} high */
function roundScale(low, high) {
  const step = [1, 2, 5, 10, 20, 50].find((each) => Math.ceil(high / each) - Math.floor(low / each) <= 5) ?? 100;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, index) => (first + index) * step);
}
