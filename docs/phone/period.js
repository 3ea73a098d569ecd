// The periods that the Activity screen can show. Everything on that screen is about the one that is chosen.
"use strict";

/**
 * @typedef {object} Period
 * @property {string} label
 * @property {"outings" | "days" | "months" | "years"} draws What each mark in a chart of time outside stands for.
 * @property {(doorTime: string) => {since: string, start: number, end: number, ticks: Tick[]}} range
 *   `since` is for the door's `--since`, and the rest for the charts. `doorTime` tells the door's time zone.
 * @typedef {{at: number, label: string, labelAt?: number}} Tick
 */

/** @type {Record<string, Period>} */
const PERIODS = {
  day: {
    label: "24 hours",
    draws: "outings",
    range(doorTime) {
      const [end, offset, step] = [Date.now(), offsetOf(doorTime), 6 * HOUR_MS];
      const last = Math.floor((end + offset) / step) * step;
      const ticks = [3, 2, 1, 0].map((back) => ({
        at: last - back * step - offset,
        label: clockOf(new Date(last - back * step).toISOString()),
      }));
      return { since: "24h", start: end - DAY_MS, end, ticks };
    },
  },
  week: {
    label: "7 days",
    draws: "days",
    range(doorTime) {
      const dates = [-6, -5, -4, -3, -2, -1, 0].map((days) => dateAtDoor(doorTime, days));
      const ticks = dates.map((date) => {
        const at = Date.parse(date) - offsetOf(doorTime);
        return { at, label: dateWords(date, { weekday: "short" }), labelAt: at + DAY_MS / 2 };
      });
      return { since: dates[0], start: ticks[0].at, end: ticks[0].at + 7 * DAY_MS, ticks };
    },
  },
  year: {
    label: "Year",
    draws: "months",
    range(doorTime) {
      const [year, month] = dateAtDoor(doorTime).split("-").map(Number);
      const starts = Array.from({ length: 13 }, (_, index) => Date.UTC(year, month - 12 + index));
      return calendarRange(starts, (date) => dateWords(date, { month: "narrow" }));
    },
  },
  all: {
    label: "All",
    draws: "years",
    // Only the door knows how far back that is.
    range: (doorTime) => ({ ...yearsRange(doorTime, doorTime), since: "36500d" }),
  },
};

/** Only the totals of each day are kept for so long. @param {Period} period */
const isLong = ({ draws }) => draws === "months" || draws === "years";

/** @param {number[]} starts Of each month or year, and of the next. @param {(date: string) => string} label */
function calendarRange(starts, label) {
  /** @param {number} time */
  const dateOf = (time) => new Date(time).toISOString().slice(0, 10);
  const ticks = starts
    .slice(0, -1)
    .map((at, index) => ({ at, label: label(dateOf(at)), labelAt: (at + starts[index + 1]) / 2 }));
  return { since: dateOf(starts[0]), start: starts[0], end: starts[starts.length - 1], ticks };
}

/** At least five years, so that a single bar does not fill the chart. @param {string} from @param {string} to */
function yearsRange(from, to) {
  const last = Number(to.slice(0, 4));
  const count = Math.max(last - Number(from.slice(0, 4)) + 1, 5);
  const starts = Array.from({ length: count + 1 }, (_, index) => Date.UTC(last - count + 1 + index, 0));
  const step = Math.ceil(count / 6);
  return calendarRange(starts, (date) => ((last - Number(date.slice(0, 4))) % step === 0 ? date.slice(0, 4) : ""));
}
