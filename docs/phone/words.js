// Small helpers for wording: lists, times and temperatures.
"use strict";

const MINUTE_MS = 60000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text */
const sentence = (text) => capitalised(text) + (/[.?]$/.test(text) ? "" : ".");

/** "Mia, Tom and Kit". @param {string[]} items */
function listed(items, joint = "and") {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${joint} ${items[items.length - 1]}`;
}

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** "50 min" or "2 h 5 min". @param {number} seconds */
function duration(seconds) {
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return seconds > 0 && minutes === 0 ? "less than a minute" : `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

// Times are shown as the door's own clock has them, wherever the phone is, because that is how the door takes them.

/** @param {string} time */
const clockOf = (time) => time.slice(11, 16);

/** How far the door's clock was ahead of UTC at that time, in milliseconds. @param {string} time */
const offsetOf = (time) => Date.parse(`${time.slice(0, 19)}Z`) - Math.floor(Date.parse(time) / 1000) * 1000;

/** Empty while the phone is in the door's time zone. @param {string} time Any recent time of the door's. */
function zoneWords(time) {
  const lead = offsetOf(time) + new Date(time).getTimezoneOffset() * MINUTE_MS;
  if (lead === 0) return "";
  return `Times are the door’s, ${duration(Math.abs(lead) / 1000)} ${lead > 0 ? "ahead of" : "behind"} this phone.`;
}

/** The door's date, such as 2027-01-10, some days from now. @param {string} time Any recent time of the door's. */
const dateAtDoor = (time, days = 0) => new Date(Date.now() + offsetOf(time) + days * DAY_MS).toISOString().slice(0, 10);

/** @param {string} date @param {Intl.DateTimeFormatOptions} parts */
const dateWords = (date, parts) => new Date(date).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });

/** "today", "tomorrow", "Monday" or "10 Jan". @param {string} time */
function dayOf(time) {
  const date = time.slice(0, 10);
  const days = Math.round((Date.parse(date) - Date.parse(dateAtDoor(time))) / DAY_MS);
  if (Math.abs(days) <= 1) return ["yesterday", "today", "tomorrow"][days + 1];
  return dateWords(date, Math.abs(days) < 7 ? { weekday: "long" } : { day: "numeric", month: "short" });
}

/** "16:35" or "07:00 tomorrow". @param {string} time */
function when(time) {
  const day = dayOf(time);
  if (day === "today") return clockOf(time);
  return day === "tomorrow" || day === "yesterday" ? `${clockOf(time)} ${day}` : `${clockOf(time)} on ${day}`;
}

/** @param {string | null} time */
const untilWords = (time) => (time ? `until ${when(time)}` : "until further notice");

/** This phone's choice, or else the door's. @param {Status} status */
const unitOf = (status) => /** @type {Unit} */ (memory.get("unit") ?? status.unit);

/** To one decimal. @param {number} celsius @param {Unit} unit */
const inUnit = (celsius, unit) => Math.round((unit === "F" ? celsius * 1.8 + 32 : celsius) * 10) / 10;

/** @param {number} celsius @param {Status} status */
const degrees = (celsius, status) => `${inUnit(celsius, unitOf(status))}\u00a0°${unitOf(status)}`.replace("-", "−");

/** A curfew as the door writes it, made easier to read: "Sat, Sun sunset to 07:00". @param {string} windows */
function curfewWords(windows) {
  return capitalised(windows.replace(/\b(mon|tue|wed|thu|fri|sat|sun)\b/g, capitalised).replaceAll(",", ", "));
}
