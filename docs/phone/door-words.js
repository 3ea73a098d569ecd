// Says how the door stands and what will change that, from the fields of its status.
"use strict";

/** @type {Record<string, string>} */
const LATCH_WORDS = { locked: "Locked", unlocked: "Unlocked", moving: "Moving…", jammed: "Jammed" };

/** Whether a lock by hand would keep a pet from coming home. @param {Status} status */
const canBarWayIn = (status) => status.parts.blocks === "both" || Boolean(status.entry);

/** @param {Status} status */
const indoorPetsAtHome = (status) => status.pets.filter((pet) => pet.kept_in && (pet.where !== "out" || !pet.certain));

/** A door whose bolt is not where it should be never passes for locked or unlocked. @param {Status} status */
function doorTitle(status) {
  if (status.latch === "jammed") return "Jammed";
  if (status.faults.includes("latch")) return "Check the latch";
  if (status.latch !== status.wanted) return status.wanted === "locked" ? "Locking…" : "Unlocking…";
  return LATCH_WORDS[status.latch];
}

/** @param {Status} status */
function doorLine(status) {
  if (status.latch === "jammed" || status.faults.includes("latch"))
    return `It should be ${status.wanted}, but may not be.`;
  if (status.paused && status.reason !== "release") return "The rules are paused while the latch is being adjusted.";
  const awaited = status.pets.filter((pet) => pet.waited_for).map(petName);
  const indoors = indoorPetsAtHome(status).map(petName);
  switch (status.reason) {
    case "release":
      return "The emergency release is holding it open.";
    case "manual":
      return `By hand, ${untilWords(status.until)}.${orderUnderneath(status)}`;
    case "away":
      return `Away ${untilWords(status.away?.until ?? null)}.`;
    case "let-in":
      return `Letting ${status.at_door ?? "a pet"} in.`;
    case "let-out":
      return `Letting ${status.at_door ?? "a pet"} out.`;
    case "keep-in":
      return `Keeping everyone in ${untilWords(status.keep_in?.until ?? null)}.`;
    case "indoor-pet":
      return `Keeping ${listed(indoors) || "an indoor pet"} in.`;
    case "pet-outside":
      if (!status.parts.flap) return "Staying open, because a pet could not ask to come in.";
      return `Staying open until ${listed(awaited) || "everyone"} ${awaited.length > 1 ? "are" : "is"} home.`;
    case "sensor":
      return "It stays locked until its sensor works again.";
    case "selective":
      return "It opens only for your pets’ tags.";
    case "clear":
      return whenItLocks(status) + whomItWaitsFor(status);
    default:
      return whenItUnlocks(status);
  }
}

/** @param {Status} status */
function orderUnderneath({ until, mode, next_mode, away, keep_in }) {
  /** @param {Order | null} order */
  const outlasts = (order) => order && (!order.until || (until && Date.parse(order.until) > Date.parse(until)));
  if (!until) return "";
  if (next_mode && next_mode !== "auto" && next_mode !== mode) return ` Afterwards it is ${next_mode} by hand again.`;
  return outlasts(away) ? " Away goes on afterwards." : outlasts(keep_in) ? " Keep-in goes on afterwards." : "";
}

/** "Locks at 16:35, or earlier if it gets dark." @param {Status} status */
function whenItLocks({ curfew, parts, pets, faults, thresholds }) {
  const seesDusk = parts.light && !faults.includes("light") && thresholds.dark_below > 0;
  const expected = pets.filter((pet) => pet.kept_in).map(petName);
  const withCurfew = pets.filter((pet) => pet.curfew && !pet.kept_in).map((pet) => `${petName(pet)}’s`);
  const causes = present([
    expected.length > 0 && `when ${listed(expected, "or")} comes home`,
    withCurfew.length > 0 && `for ${listed(withCurfew, "or")} curfew`,
    seesDusk && `${curfew.changes_at ? "if" : "when"} it gets dark`,
  ]).join(", or ");
  if (curfew.changes_at) return `Locks at ${when(curfew.changes_at)}${causes && `, or earlier ${causes}`}.`;
  if (causes) return `Locks ${causes}.`;
  return parts.temperature && !faults.includes("temperature")
    ? "Locks if it gets too cold or too hot."
    : "Nothing is set to lock it.";
}

/** A bolt does not lock on a pet that is out and could not ask to come in. @param {Status} status */
function whomItWaitsFor({ parts, pets }) {
  const awaited = pets.filter((pet) => mayBeOut(pet) && !canAskIn(pet)).map(petName);
  return parts.blocks === "both" && awaited.length > 0 ? ` It waits for ${listed(awaited)} first.` : "";
}

/** "Unlocks at 07:00, once it is light." @param {Status} status */
function whenItUnlocks(status) {
  const { curfew, conditions, reason, parts, faults } = status;
  const needs = [conditions.dark && "light", conditions.cold && "warmer", conditions.hot && "cooler"];
  const weather = listed(needs.filter((need) => need !== false));
  const end = curfew.changes_at ? `at ${when(curfew.changes_at)}` : "when the curfew ends";
  const time =
    reason === "curfew" || curfew.active
      ? `${end}${weather && `, once it is ${weather}`}`
      : `when it is ${weather || "safe to go out"}`;
  const indoors = indoorPetsAtHome(status);
  const forGood = indoors.filter(({ kept_in }) => kept_in?.by === "order" && !kept_in.until).map(petName);
  if (forGood.length > 0 && !parts.inside_reader) return `Keeping ${listed(forGood)} in.`;
  if (forGood.length > 0) return `Keeping ${listed(forGood)} in. The others can ask out ${time}.`;
  const opensForTags = parts.selective && !status.entry && !faults.includes("reader");
  const unless = indoors.length > 0 ? `, unless it is still keeping ${listed(indoors.map(petName))} in` : "";
  return `${opensForTags ? "Lets your pets out" : "Unlocks"} ${time}${unless}.`;
}

/** With a one-way catch the title is about the way out, and this is about the other. @param {Status} status */
function wayInLine({ entry, faults, at_door, parts, wanted }) {
  if (!entry) return parts.blocks === "exit" && wanted === "locked" ? "Way in: always open" : "";
  if (entry.latch === "jammed") return "Way in: jammed";
  if (faults.includes("entry-latch")) return "Way in: needs a look";
  if (entry.latch !== entry.wanted) return entry.wanted === "locked" ? "Way in: locking…" : "Way in: unlocking…";
  if (entry.reason === "let-in") return `Way in: open for ${at_door ?? "a pet"}`;
  if (entry.wanted === "unlocked") return "Way in: open";
  return entry.reason === "selective" ? "Way in: your pets only" : "Way in: locked";
}

/** A lock by hand does not count against a way in, since the next order ends it. @param {Pet} pet */
const canAskIn = (pet) => pet.ways_in.some(({ trusted, state }) => trusted || state === "locked");

/** Whether a pet that is outside gets home while the rules have the door locked. @param {Status} status */
const letsPetsHome = ({ parts, pets }) =>
  parts.blocks === "exit" || parts.flap || (pets.length > 0 && pets.every(canAskIn));

/** For a rule that is about to be set. @param {Status} status */
const shutOutCaveat = (status) =>
  letsPetsHome(status) ? "" : "A pet that is still outside may not be able to get in.";

/** What this build cannot do for a pet that is out while the others are kept in. @param {Status} status */
function keepInCaveat(status) {
  if (status.parts.blocks === "exit") return "";
  if (!letsPetsHome(status))
    return "A pet that is outside may not be able to get in. Check first that everyone is home.";
  if (status.pets.every(canAskIn)) return "A pet can slip out while another is being let in.";
  return "While a pet is still out, the door may stay open for it, and the others can leave.";
}
