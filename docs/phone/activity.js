// The Activity screen: it loads one period of history, and shows that as a timeline and charts.
"use strict";

const MOMENTS_AT_FIRST = 6;
const MORE_MOMENTS = 30;

class Activity {
  #period = "day";
  /** @type {{period: Period, range: TimeRange, events: DoorEvent[], means: Mean[], stats?: Stats} | "failed" | null} */
  #loaded = null;
  #momentsShown = MOMENTS_AT_FIRST;
  #requests = 0;
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** Bluetooth carries only the last few events. @param {Door} door */
  async load(door) {
    if (!door.status) return;
    const period = PERIODS[this.#period];
    const range = period.range(door.status.since);
    const since = `--since ${range.since}`;
    const { web } = door;
    const hasDetails = !isLong(period);
    const request = ++this.#requests;
    const answers = await Promise.all([
      hasDetails ? door.objects(web ? `history ${since} --json` : "history --json") : [],
      web && hasDetails ? web.objects(`history ${since} --chart`) : [],
      web?.text(`stats ${since} --json${hasDetails ? "" : " --no-outings"}`).then(JSON.parse),
    ]).catch(() => null);
    if (request !== this.#requests) return;
    this.#loaded = answers ? { period, range, events: answers[0], means: answers[1], stats: answers[2] } : "failed";
    this.#redraw();
  }

  /** @param {Door} door @param {Status} status */
  draw(door, status) {
    /** @param {string} period */
    const choose = (period) => {
      this.#period = period;
      this.#loaded = null;
      this.#momentsShown = MOMENTS_AT_FIRST;
      this.#redraw();
      this.load(door);
    };
    const periods =
      SERVED_BY &&
      segments(
        "Period",
        Object.entries(PERIODS).map(([key, { label }]) => [key, label]),
        this.#period,
        choose,
      );
    return [html("div", { class: "title" }, html("h1", {}, "Activity"), periods), ...this.#content(door, status)];
  }

  /** @param {Door} door @param {Status} status */
  #content(door, status) {
    if (!this.#loaded) return [hint("Loading…")];
    if (this.#loaded === "failed")
      return [hint("The history cannot be read just now."), button("Try again", () => this.load(door))];
    const { period, range, events, means, stats } = this.#loaded;
    if (stats && isLong(period)) return longView(stats, status, period, range);
    const all = moments(events, stats?.pets ?? []);
    const showMore = () => {
      this.#momentsShown += MORE_MOMENTS;
      this.#redraw();
    };
    const story = section(
      "What happened",
      ...timeline(all.slice(0, this.#momentsShown), status),
      all.length === 0 && hint("Nothing yet."),
      all.length > this.#momentsShown && button("Show earlier", showMore, "plain"),
    );
    if (!stats) return [story];
    return [
      story,
      stats.pets.length > 0 && section("Time outside", ...petCharts(stats, status, period, range)),
      section(
        "The door and the weather",
        lockedChart(stats, means, range),
        status.parts.temperature && temperatureChart(means, status, range),
        status.parts.light && lightChart(means, status, range),
      ),
    ];
  }
}

/** @param {Stats} stats @param {Status} status @param {Period} period @param {TimeRange} range */
function longView(stats, status, period, range) {
  if (stats.pets.length === 0) return [hint("This door has no switches on its flap, so it cannot count trips.")];
  const shown = period.draws === "years" ? yearsRange(stats.from, stats.to) : range;
  return [section("Time outside on an average day", ...petCharts(stats, status, period, shown))];
}
