// Draws readings and periods as SVG, on one axis of time.
"use strict";

const CHART_WIDTH = 1000;
const CHART_HEIGHT = 100;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

class Charts {
  #start;
  #end;
  #ticks = [];

  /** Marks every sixth hour of a day, and each midnight of a week. */
  constructor(start, end) {
    this.#start = start;
    this.#end = end;
    const isDay = end - start < 2 * 86400000;
    for (const time = new Date(new Date(start).setHours(0, 0, 0, 0)); time < end; time.setHours(time.getHours() + (isDay ? 6 : 24))) {
      const label = isDay ? `${time.getHours()}:00` : time.toLocaleDateString([], { weekday: "short" });
      if (time > start) this.#ticks.push({ x: this.#x(time), label });
    }
  }

  /** `points` have `from`, `to` and `value`. The line breaks where there is no reading. */
  line(title, points, unit) {
    const known = points.filter(({ value }) => value !== null);
    if (known.length === 0) return this.#figure(title, "No readings", "lane");
    const [low, high] = [Math.min, Math.max].map((pick) => pick(...known.map(({ value }) => value)));
    const y = (value) => CHART_HEIGHT * (high === low ? 0.5 : 0.92 - (0.84 * (value - low)) / (high - low));
    const steps = known.map(({ from, to, value }, index) => {
      const joins = index > 0 && from - known[index - 1].to < to - from;
      return `${joins ? "L" : "M"}${this.#x((from + to) / 2)},${y(value)}${joins ? "" : "h0.1"}`;
    });
    const range = [...new Set([low, high].map(oneDecimal))].join(" to ") + unit;
    return this.#figure(title, range, "plot", shape("path", { class: "curve", d: steps.join("") }));
  }

  /** `periods` have `from`, `to` and `isGuess`. */
  lane(title, summary, periods, kind) {
    const bars = periods.map(({ from, to, isGuess }) => {
      const width = Math.max(this.#x(to) - this.#x(from), 3);
      const x = Math.min(this.#x(from), CHART_WIDTH - width);
      return shape("rect", { class: isGuess ? `${kind} guess` : kind, x, width, height: CHART_HEIGHT });
    });
    return this.#figure(title, summary, "lane", ...bars);
  }

  axis() {
    const labels = this.#ticks.filter(({ x }) => x < CHART_WIDTH * 0.9).map(({ x, label }) => shape("text", { x: `${x / 10}%`, y: 12 }, label));
    return shape("svg", { class: "axis", "aria-hidden": true }, ...labels);
  }

  #x(time) {
    return Math.round(Math.min(1, Math.max(0, (time - this.#start) / (this.#end - this.#start))) * CHART_WIDTH);
  }

  #figure(title, summary, kind, ...marks) {
    const grid = shape("path", { class: "grid", d: this.#ticks.map(({ x }) => `M${x},0v${CHART_HEIGHT}`).join("") });
    const box = { class: kind, viewBox: `0 0 ${CHART_WIDTH} ${CHART_HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true };
    return element("figure", element("figcaption", element("b", title), " ", element("span", summary)), shape("svg", box, grid, ...marks));
  }
}
