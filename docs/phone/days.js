// Draws what `stats` says of each pet's days.
"use strict";

function hoursAndMinutes(seconds) {
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function tripsAndTime({ trips, outside_seconds, doubt_seconds, away_seconds }) {
  const doubt = doubt_seconds >= 30 ? `, ${hoursAndMinutes(doubt_seconds)} in doubt` : "";
  const away = away_seconds >= 30 ? `, ${hoursAndMinutes(away_seconds)} away` : "";
  return `${trips} ${trips === 1 ? "trip" : "trips"}, ${hoursAndMinutes(outside_seconds)} outside${doubt}${away}`;
}

function petDays({ name, total, usual, days }) {
  const most = Math.max(3600, ...days.map((day) => day.outside_seconds + day.doubt_seconds));
  const short = (seconds) => `${Math.floor(Math.round(seconds / 60) / 60)}:${String(Math.round(seconds / 60) % 60).padStart(2, "0")}`;
  const rows = days.map((day) => {
    const doubt = day.doubt_seconds ? `${hoursAndMinutes(day.doubt_seconds)} in doubt` : "No doubt";
    const bar = shape(
      "svg",
      { viewBox: `0 0 ${most} 1`, preserveAspectRatio: "none", role: "img", "aria-label": doubt },
      shape("rect", { class: "outing", width: day.outside_seconds, height: 1 }),
      shape("rect", { class: "outing guess", x: day.outside_seconds, width: day.doubt_seconds, height: 1 }),
    );
    const weekday = new Date(`${day.date}T12:00`).toLocaleDateString([], { weekday: "short" });
    const cells = [day.away_seconds && !day.outside_seconds && !day.doubt_seconds ? "Away" : bar, String(day.trips), short(day.outside_seconds), short(day.longest_seconds)];
    return element("tr", element("th", weekday), ...cells.map((cell) => element("td", cell)));
  });
  return element(
    "div",
    element("p", element("b", name), " ", tripsAndTime(total)),
    element("p", element("span", usual ? `Usually ${tripsAndTime(usual)}` : "Too little history yet to say what is usual")),
    element("table", element("tr", ...["Day", "Pale is doubt", "Trips", "Out", "Longest"].map((title) => element("th", title))), ...rows),
  );
}

function drawDays(stats) {
  byId("week").hidden = !stats;
  if (!stats) return;
  const reasons = Object.entries(stats.locked_seconds).map(([reason, seconds]) => `${reason} ${hoursAndMinutes(seconds)}`);
  byId("days").replaceChildren(...stats.pets.map(petDays), element("p", element("b", "Locked"), " ", reasons.join(", ") || "never"));
}
