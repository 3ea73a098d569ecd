// Turns a pet's totals into bars, and a change in its habits into words.
"use strict";

/**
 * @typedef {object} Bar
 * @property {number} start
 * @property {number} end
 * @property {number} sure Hours outside in a day.
 * @property {number} doubt
 * @property {boolean} isAway
 * @property {string} words For a screen reader.
 */

/** @param {PetStats} pet @param {Period} period @param {TimeRange} range @returns {Bar[]} */
function barsOf(pet, { draws }, range) {
  if (draws === "months") return pet.months.map((month) => averageBar(month, { month: "long" }));
  if (draws === "years") return yearsOf(pet.months).map((year) => averageBar(year, { year: "numeric" }));
  return pet.days.map((day) => {
    const start = range.start + Date.parse(day.date) - Date.parse(range.since);
    return {
      start,
      end: start + DAY_MS,
      sure: day.outside_seconds / 3600,
      doubt: day.doubt_seconds / 3600,
      isAway: day.away_seconds > 0,
      words: `${dateWords(day.date, { weekday: "long" })}: ${tripsWords(day)}`,
    };
  });
}

/**
 * The average day at home, so that a short month or a holiday does not look like a quiet one.
 * @param {DatedTotals} totals Of a month such as 2026-03, or of a year. @param {Intl.DateTimeFormatOptions} name
 */
function averageBar(totals, name) {
  const [year, month] = totals.date.split("-").map(Number);
  const days = Math.max(((totals.watched_seconds - totals.away_seconds) * 1000) / DAY_MS, 1);
  return {
    start: Date.parse(totals.date),
    end: month ? Date.UTC(year, month) : Date.UTC(year + 1, 0),
    sure: totals.outside_seconds / 3600 / days,
    doubt: totals.doubt_seconds / 3600 / days,
    isAway: false,
    words: `${dateWords(totals.date, name)}: ${tripsWords(totals)}`,
  };
}

/** @param {DatedTotals[]} months */
function yearsOf(months) {
  return [...new Set(months.map(({ date }) => date.slice(0, 4)))].map((date) => {
    /** @param {keyof Totals} key */
    const sum = (key) => months.reduce((all, month) => all + (month.date.startsWith(date) ? month[key] : 0), 0);
    return {
      date,
      trips: sum("trips"),
      outside_seconds: sum("outside_seconds"),
      doubt_seconds: sum("doubt_seconds"),
      away_seconds: sum("away_seconds"),
      watched_seconds: sum("watched_seconds"),
    };
  });
}

/** @param {string} name @param {HabitChange} change */
function changeWords(name, { measure, lately, usually }) {
  const way = lately > usually ? "more" : "less";
  return measure === "trips"
    ? `In the last week ${name} went out ${way} often: ${lately} times a day, and usually ${usually}.`
    : `In the last week ${name} spent ${way} time outside: ${duration(lately)} a day, and usually ${duration(usually)}.`;
}

/** On an average day that the pet was not away with its owner. @param {Totals} totals */
function dailyWords({ trips, outside_seconds, watched_seconds, away_seconds }) {
  const days = Math.max((watched_seconds - away_seconds) / 86400, 1);
  return `${(trips / days).toFixed(1)} trips and ${duration(outside_seconds / days)} a day`;
}
