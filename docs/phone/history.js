// The charts and the events of the last day or week, which only the web link is quick enough for.
"use strict";

const HISTORY_AGES_MS = 60000;
const EVENTS_SHOWN = 50;

class HistoryView {
  #conversation = null;
  #loaded = null;
  #shown = EVENTS_SHOWN;
  #unit = "C";
  #unused = [];
  #requests = 0;
  #timer;

  constructor() {
    byId("spans").addEventListener("change", () => this.#load());
    byId("more").addEventListener("click", () => {
      this.#shown += EVENTS_SHOWN;
      this.#draw();
    });
  }

  /** Null while there is no connection. */
  follow(conversation) {
    this.#conversation = conversation;
    byId("history").hidden = false;
    this.#load();
  }

  /** Events come in bursts, so it waits for a pause. */
  loadSoon(delay = 500) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#load(), delay);
  }

  showAs(unit, unused) {
    const isSame = unit === this.#unit && String(unused) === String(this.#unused);
    this.#unit = unit;
    this.#unused = unused;
    if (!isSame) this.#draw();
  }

  async #load() {
    const conversation = this.#conversation;
    const days = Number(byId("spans").querySelector(":checked").value);
    const request = ++this.#requests;
    if (!conversation) return;
    const commands = [`history --since ${days}d --chart`, `history --since ${days}d --json`, `stats --since ${days}d --json`, "stats --json"];
    const answers = await Promise.all(commands.map((command) => conversation.objects(command))).catch(() => null);
    if (request !== this.#requests) return;
    this.loadSoon(HISTORY_AGES_MS);
    setText("history-problem", answers ? "" : "The history cannot be read just now.");
    this.#loaded = answers && { days, means: answers[0], events: answers[1], stats: answers[2][0], end: Date.now() };
    drawDays(answers?.[3][0]);
    this.#draw();
  }

  #draw() {
    if (!this.#loaded) return ["charts", "log"].forEach((id) => byId(id).replaceChildren());
    const { days, means, events, stats, end } = this.#loaded;
    const start = end - days * 86400000;
    const charts = new Charts(start, end);
    const spans = means.map((mean) => ({ ...mean, from: Date.parse(mean.time), to: Math.min(end, Date.parse(mean.time) + mean.seconds * 1000) }));
    const readings = (key, convert) => spans.map((span) => ({ ...span, value: span[key] === null ? null : convert(span[key]) }));
    const scales = { temperature: SCALES[this.#unit], light: SCALES.light };
    const locked = spans.filter((span) => span.locked);
    const lockedSeconds = locked.reduce((sum, { from, to }) => sum + (to - from) / 1000, 0);
    byId("charts").replaceChildren(
      ...Object.entries(scales)
        .filter(([key]) => !this.#unused.includes(key))
        .map(([key, scale]) => charts.line(sentence(key), readings(key, scale.from), scale.unit)),
      charts.lane("Locked", locked.length ? `about ${hoursAndMinutes(lockedSeconds)}` : "Hardly or not at all", locked, "locked"),
      ...stats.pets.map(({ name, total, outings }) => {
        const periods = outings.map(({ from, to, doubt }) => ({ from: Date.parse(from), to: Date.parse(to), isGuess: doubt }));
        return charts.lane(name, tripsAndTime(total), periods, "outing");
      }),
      charts.axis(),
    );
    const when = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", weekday: "short" };
    byId("log").replaceChildren(
      ...events.slice(-this.#shown).reverse().map(({ text, time }) =>
        element("li", element("span", inUnit(text, this.#unit)), element("time", new Date(time).toLocaleString([], when))),
      ),
    );
    byId("more").hidden = events.length <= this.#shown;
  }
}
