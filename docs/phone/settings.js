// The Settings screen. A guest sees the rules, but has nothing to press except this phone's own choices.
"use strict";

/** @param {Door} door @param {Status} status @param {People} people @param {() => void} redraw */
function settingsScreen(door, status, people, redraw) {
  return [
    html("h1", {}, "Settings"),
    section("When the door locks", ...ruleRows(door, status)),
    door.isOwner && section("Holidays", awayRow(door, status)),
    people.draw(door, status),
    alertsSection(door, status),
    section("This phone", ...phoneRows(door, status, redraw)),
    door.isOwner && status.access === "anyone" && hint("Anyone in Bluetooth range can lock this door."),
    door.isOwner && !SERVED_BY && hint("People, alerts and charts are on the door’s page on your home network."),
    hint(`Version ${status.service.version}`),
  ];
}

/** @param {Door} door @param {Status} status */
function ruleRows(door, status) {
  const { isOwner } = door;
  const { curfew, parts, thresholds, conditions } = status;
  const editCurfew = () =>
    askCurfew(door, status, {
      title: "Curfew",
      notes: [hint("Nobody goes out between these times."), caveat(shutOutCaveat(status))],
      windows: curfew.window,
      command: "set curfew.window",
    });
  const limits = `Below ${degrees(thresholds.low, status)} and above ${degrees(thresholds.high, status)}`;
  const dusk =
    conditions.dark && isOwner
      ? "It counts as dark now. Too early?"
      : thresholds.dark_below > 0
        ? "When it gets dark"
        : "Never";
  return [
    row("clock", "Curfew", curfew.window ? curfewWords(curfew.window) : "None", isOwner && editCurfew),
    parts.light && row("moon", "Dusk", dusk, isOwner && (() => askDusk(door, status))),
    parts.temperature && row("thermometer", "Cold and heat", limits, isOwner && (() => askTemperatures(door, status))),
    isOwner &&
      row("place", "Place", curfew.has_place ? "Set, for sunrise and sunset" : "Needed for sunrise and sunset", () =>
        askPlace(door, status),
      ),
  ];
}

/** @param {Door} door @param {Status} status */
function awayRow(door, status) {
  if (!status.away) return row("away", "Going away with the pets", "", () => askAway(door, status));
  return row("away", "We are back", `Away ${untilWords(status.away.until)}`, () =>
    perform(() => door.command("away off"), "Welcome home."),
  );
}

/** @param {Door} door @param {Status} status @param {() => void} redraw */
function phoneRows({ me, isOwner }, status, redraw) {
  /** @param {Unit} unit */
  const chooseUnit = (unit) => {
    memory.set("unit", unit);
    redraw();
  };
  const units = row("thermometer", "Units", "");
  units.append(
    segments(
      "Temperature unit",
      [
        ["C", "°C"],
        ["F", "°F"],
      ],
      unitOf(status),
      chooseUnit,
    ),
  );
  const guest =
    !isOwner &&
    row(
      "person",
      "You are a guest here",
      me?.until ? capitalised(untilWords(me.until)) : "Only an owner can change settings",
    );
  return [guest, units];
}
