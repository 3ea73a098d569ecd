// The first screen: who is home, how the door stands, and at most three controls.
"use strict";

/** @param {Door} door @param {Status} status @param {() => void} redraw */
function todayScreen(door, status, redraw) {
  return [
    html("h1", { "aria-live": "polite" }, whoIsHome(status)),
    status.pets.length > 0 &&
      html("div", { id: "faces", "data-key": "faces" }, ...status.pets.map((pet) => petFace(door, status, pet))),
    html("div", { id: "notices", "data-key": "notices", "aria-live": "polite" }, ...troubleNotices(door, status)),
    doorNow(status),
    html("div", { id: "controls", "data-key": "controls" }, ...controls(door, status)),
    newTagNotice(door, status, redraw),
    outlook(status),
    hint(zoneWords(status.since)),
  ];
}

/** @param {Door} door @param {Status} status @param {Pet} pet */
function petFace(door, status, pet) {
  const content = [avatar(pet, status), html("b", {}, petName(pet)), " ", html("span", {}, briefPlace(pet, status))];
  if (corrections(door, pet).length === 0) return html("div", { "data-key": pet.name }, ...content);
  return html("button", { "data-key": pet.name, onclick: () => askWhere(door, status, pet) }, ...content);
}

/** @param {Status} status */
function doorNow(status) {
  const isBroken = status.latch === "jammed" || status.faults.includes("latch");
  const sky = isBroken ? "trouble" : status.conditions.dark || status.curfew.active ? "night" : "day";
  const wayIn = wayInLine(status);
  return doorCard(
    `${sky} ${status.latch === "unlocked" ? "" : "barred"}`,
    doorTitle(status),
    html("p", {}, doorLine(status)),
    wayIn && html("p", { class: "way-in" }, icon("in"), wayIn),
  );
}

/**
 * Each control begins one order, or ends that same order and no other.
 * @param {Door} door @param {Status} status
 */
function controls(door, status) {
  /** @param {IconName} name @param {string} label @param {string} detail @param {() => unknown} action */
  const tile = (name, label, detail, action, isOn = false) =>
    html(
      "button",
      { class: isOn ? "tile on" : "tile", "data-key": name, onclick: action },
      icon(name),
      html("b", {}, label),
      " ",
      html("span", {}, detail),
    );
  /** @param {IconName} name @param {string} verb @param {string} label @param {string | null} until @param {() => unknown} end */
  const ending = (name, verb, label, until, end) =>
    door.allows(`${verb} off`) && tile(name, label, until ? `Ends at ${when(until)}` : "On now", end, true);
  /** @param {string} command @param {string} done */
  const atOnce = (command, done) => () => perform(() => door.command(command), done);

  const keepIn = status.keep_in
    ? ending("home", "keep-in", "End keep-in", status.keep_in.until, atOnce("keep-in off", "Keep-in has ended."))
    : door.allows("keep-in") && tile("home", "Keep in", "Nobody goes out", () => askKeepIn(door, status));
  const unlock =
    status.mode === "unlocked"
      ? ending("unlock", "unlock", "End unlock", status.until, () => endUnlock(door, status))
      : door.allows("unlock") && tile("unlock", "Unlock", "Open for a while", () => askUnlock(door, status));
  // A guest's lock is a keep-in, and so in effect is a lock on a catch that bars only the way out.
  const offersLock = door.isOwner && canBarWayIn(status) && !status.away;
  // The door takes a guest's `lock off` for the end of a keep-in, so it agrees to it and stays locked.
  const lock =
    status.mode === "locked"
      ? door.isOwner && ending("lock", "lock", "End lock", status.until, atOnce("lock off", "The lock has ended."))
      : offersLock && tile("lock", "Lock", "Nobody in or out", () => askLock(door, status));
  if (!status.away) return [keepIn, unlock, lock];
  const back = ending("away", "away", "We are back", status.away.until, atOnce("away off", "Welcome home."));
  return [door.isOwner && back, unlock, lock];
}

/** What the rules go by. @param {Status} status */
function outlook(status) {
  const { parts, conditions, curfew, temperature } = status;
  /** @param {IconName} name @param {string} label @param {string} value */
  const fact = (name, label, value) => html("div", {}, html("dt", {}, icon(name), label), html("dd", {}, value));
  const heat = conditions.cold ? "Too cold" : conditions.hot ? "Too hot" : "Outside";
  const facts = present([
    parts.temperature && fact("thermometer", heat, temperature === null ? "No reading" : degrees(temperature, status)),
    parts.light &&
      fact(
        conditions.dark ? "moon" : "sun",
        "Light",
        status.light === null ? "No reading" : conditions.dark ? "Dark" : "Daylight",
      ),
    curfew.changes_at &&
      Date.parse(curfew.changes_at) - Date.now() < DAY_MS &&
      fact("clock", "Curfew", `${curfew.active ? "Until" : "From"} ${clockOf(curfew.changes_at)}`),
  ]);
  return facts.length > 0 && html("dl", { id: "outlook", class: "card" }, ...facts);
}
