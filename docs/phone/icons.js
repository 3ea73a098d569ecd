// The page's icons, each one stroke on a grid of 24.
"use strict";

const ICONS = {
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.4v.1",
  away: "M5 8h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2zM9 8V5h6v3M8 8v12M16 8v12",
  bell: "M4 17c2-2 2-4 2-7a6 6 0 0 1 12 0c0 3 0 5 2 7zM10 20.5h4",
  chart: "M5 20v-7M12 20V5M19 20V9",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7.5V12l3 2",
  close: "M6 6l12 12M18 6 6 18",
  door: "M5 21V10a7 7 0 0 1 14 0v11M3 21h18M9 21V11a3 3 0 0 1 6 0v10",
  edit: "M4 20l1-4.5L16 4.5 19.5 8l-11 11zM13.5 7l3.5 3.5",
  home: "M3 11l9-8 9 8M5.5 9.5V21h13V9.5M10 21v-4a2 2 0 0 1 4 0v4",
  in: "M13 4h6v16h-6M3 12h11M10 8l4 4-4 4",
  lock: "M7 11h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-6a2 2 0 0 1 2-2zM8 11V7a4 4 0 0 1 8 0v4",
  moon: "M10.5 3.5a8.5 8.5 0 1 0 10 10 7 7 0 0 1-10-10z",
  next: "M9.5 6l6 6-6 6",
  out: "M11 4H5v16h6M10 12h11M17 8l4 4-4 4",
  paw: "M12 12c-3 0-6 4-6 6.5 0 3 4 1.5 6 1.5s6 1.5 6-1.5c0-2.5-3-6.5-6-6.5zM4 9.5v1.5M9 5v2M15 5v2M20 9.5v1.5",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 21c0-7 15-7 15 0",
  place: "M12 21c-4-4-7-7.5-7-11a7 7 0 0 1 14 0c0 3.5-3 7-7 11zM12 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  plus: "M12 5v14M5 12h14",
  settings: "M4 7h8M16 7h4M4 17h4M12 17h8M14 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM10 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6 19 19M5 19l1.4-1.4M17.6 6.4 19 5",
  tag: "M3.5 3.5h8l9 9-8 8-9-9zM8 8v.1",
  thermometer: "M9.5 13.8V5a2.5 2.5 0 0 1 5 0v8.8a4.5 4.5 0 1 1-5 0zM12 17.5v.1",
  unlock: "M5 11h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2v-6a2 2 0 0 1 2-2zM13 11V7a4 4 0 0 1 8 0v1",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}
