// The charts of the Activity screen.
"use strict";

// The most that the light sensor can read. It is never shown; the scale says only dark and bright.
const BRIGHTEST = 1023;

/** @param {Totals} totals */
const tripsWords = ({ trips, outside_seconds }) =>
  trips + outside_seconds === 0 ? "no trips" : `${counted(trips, "trip")}, ${duration(outside_seconds)} outside`;

/** @param {string} title @param {string} summary @param {string} look @param {...Child} content */
function figure(title, summary, look, ...content) {
  return html(
    "figure",
    { class: look, "data-key": title },
    html("figcaption", {}, html("b", {}, title), " ", html("span", {}, summary)),
    ...content,
  );
}

/** Every pet's bars are on one scale, so that they can be compared. @param {Stats} stats @param {Status} status @param {Period} period @param {TimeRange} range */
function petCharts({ pets }, status, period, range) {
  const bars = pets.map((pet) => barsOf(pet, period, range));
  const hours = roundScale(0, Math.max(1, ...bars.flat().map(({ sure, doubt }) => sure + doubt)));
  const figures = pets.map((pet, index) => {
    const known = status.pets.find(({ name }) => name === pet.name);
    const chart = period.draws === "outings" ? outingsLane(pet, range) : barChart(bars[index], range, hours);
    const usual = pet.usual && hint(`Usually ${tripsWords(pet.usual)}`);
    return figure(
      known ? petName(known) : pet.name,
      isLong(period) ? dailyWords(pet.total) : capitalised(tripsWords(pet.total)),
      coatOf(pet.name, status),
      chart,
      isLong(period) ? hint(`In all ${tripsWords(pet.total)}`) : usual,
      ...pet.changes.map((change) => caveat(changeWords(known ? petName(known) : pet.name, change))),
    );
  });
  /** @param {string} look @param {string} label */
  const key = (look, label) => html("li", { class: look }, label);
  const legend = html(
    "ul",
    { class: "legend" },
    key("outside", "Outside"),
    pets.some(({ total }) => total.doubt_seconds > 0) && key("doubt", "May have been outside"),
    period.draws === "days" && pets.some(({ total }) => total.away_seconds > 0) && key("away", "Away with you"),
  );
  return [...figures, legend.children.length > 1 && legend];
}

/** @param {Bar[]} bars @param {TimeRange} range @param {number[]} hours */
function barChart(bars, range, hours) {
  const top = hours[hours.length - 1];
  const plot = new Plot(range, 72, 0, top);
  const boxes = bars.flatMap(({ start, end, sure, doubt, isAway }) => {
    const [from, to] = [start + (end - start) * 0.2, start + (end - start) * 0.8];
    return [
      isAway && plot.box("away", start, end, 0, top),
      sure > 0 && plot.box("outside", from, to, 0, sure),
      doubt > 0 && plot.box("doubt", from, to, sure, sure + doubt),
    ];
  });
  const description = bars.map(({ words }) => words).join(". ");
  return plot.draw(
    description || "No days yet",
    hours.map((hour) => [hour, `${hour} h`]),
    ...boxes,
  );
}

/** @param {PetStats} pet @param {TimeRange} range */
function outingsLane({ outings }, range) {
  const plot = new Plot(range, 22);
  const boxes = outings.map(({ from, to, doubt }) =>
    plot.box(doubt ? "doubt" : "outside", Date.parse(from), Date.parse(to), 0, 1),
  );
  const description = outings.map(({ from, to }) => `Out from ${clockOf(from)} to ${clockOf(to)}`).join(". ");
  return plot.draw(description || "No outings", [], plot.box("track", range.start, range.end, 0, 1), ...boxes);
}

/** Parts the readings wherever there is a gap, or one that is not wanted. @param {Mean[]} means @param {(mean: Mean) => boolean} isWanted */
function unbrokenRuns(means, isWanted) {
  /** @type {Mean[][]} */
  const runs = [];
  let previousEnd = 0;
  for (const mean of means.filter(isWanted)) {
    if (Date.parse(mean.time) > previousEnd + 2000) runs.push([]);
    runs[runs.length - 1].push(mean);
    previousEnd = endOf(mean);
  }
  return runs;
}

/** @param {Mean} mean */
const endOf = (mean) => Date.parse(mean.time) + mean.seconds * 1000;

/** @param {Stats} stats @param {Mean[]} means @param {TimeRange} range */
function lockedChart(stats, means, range) {
  const plot = new Plot(range, 22);
  const seconds = Object.values(stats.locked_seconds).reduce((sum, each) => sum + each, 0);
  const boxes = unbrokenRuns(means, (mean) => mean.locked).map((run) =>
    plot.box("locked", Date.parse(run[0].time), endOf(run[run.length - 1]), 0, 1),
  );
  const chart = plot.draw("When the door was locked", [], plot.box("track", range.start, range.end, 0, 1), ...boxes);
  return figure("Locked", seconds > 0 ? duration(seconds) : "Not at all", "", chart);
}

/** @param {Plot} plot @param {Mean[]} means @param {(mean: Mean) => number | null} reading */
function curve(plot, means, reading) {
  const strokes = unbrokenRuns(means, (mean) => reading(mean) !== null).map(
    (run) => `M${run.map((mean) => `${plot.x(Date.parse(mean.time))} ${plot.y(reading(mean) ?? 0)}`).join("L")}h0`,
  );
  return svg("path", { class: "curve", d: strokes.join("") });
}

/** @param {Mean[]} means @param {Status} status @param {TimeRange} range */
function temperatureChart(means, status, range) {
  const readings = means.flatMap(({ temperature }) => temperature ?? []);
  if (readings.length === 0) return figure("Temperature", "No readings yet", "");
  const unit = unitOf(status);
  const { low, high } = status.thresholds;
  const [least, most] = [Math.min(...readings), Math.max(...readings)];
  // The margin leaves room for the words beside each limit.
  const scale = roundScale(inUnit(Math.min(least, low - 7), unit), inUnit(Math.max(most, high + 7), unit));
  const plot = new Plot(range, 130, scale[0], scale[scale.length - 1]);
  const summary = least === most ? degrees(least, status) : `${degrees(least, status)} to ${degrees(most, status)}`;
  const chart = plot.draw(
    `Temperature: ${summary}`,
    scale.map((value) => [value, `${value}°`.replace("-", "−")]),
    curve(plot, means, ({ temperature }) => (temperature === null ? null : inUnit(temperature, unit))),
    plot.limit(inUnit(low, unit), `Locks below ${degrees(low, status)}`, "below"),
    plot.limit(inUnit(high, unit), `Locks above ${degrees(high, status)}`, "above"),
  );
  return figure("Temperature", summary, "heat", chart);
}

/** @param {Mean[]} means @param {Status} status @param {TimeRange} range */
function lightChart(means, { thresholds }, range) {
  if (means.every(({ light }) => light === null)) return figure("Daylight", "No readings yet", "");
  const plot = new Plot(range, 84, 0, BRIGHTEST);
  const limit = thresholds.dark_below > 0 && plot.limit(thresholds.dark_below, "", "below");
  const chart = plot.draw(
    "Daylight, and the level at which the door locks",
    [
      [0, "Dark"],
      [BRIGHTEST, "Bright"],
    ],
    curve(plot, means, ({ light }) => light),
    limit,
  );
  return figure("Daylight", limit ? "Locks below the dashed line" : "", "daylight", chart);
}
