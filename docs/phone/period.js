// The periods that the Activity screen can show. Everything on that screen is about the one that is chosen.
"use strict";

/**
 * @typedef {object} Period
 * @property {string} label
 * @property {boolean} isByDay Time outside is drawn as a bar for each day, instead of each outing by itself.
 * @property {(doorTime: string) => {since: string, start: number, end: number, ticks: Tick[]}} range
 *   `since` is for the door's `--since`, and the rest for the charts. `doorTime` tells the door's time zone.
 * @typedef {{at: number, label: string, labelAt?: number}} Tick
 */

/** @type {Record<string, Period>} */
const PERIODS = {
  day: {
    label: "24 hours",
    isByDay: false,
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
    isByDay: true,
    range(doorTime) {
      const dates = [-6, -5, -4, -3, -2, -1, 0].map((days) => dateAtDoor(doorTime, days));
      const ticks = dates.map((date) => {
        const at = Date.parse(date) - offsetOf(doorTime);
        return { at, label: dateWords(date, { weekday: "short" }), labelAt: at + DAY_MS / 2 };
      });
      return { since: dates[0], start: ticks[0].at, end: ticks[0].at + 7 * DAY_MS, ticks };
    },
  },
};
