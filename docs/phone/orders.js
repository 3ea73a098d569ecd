// The questions before an order: for how long, and what it will mean for the pets.
"use strict";

/**
 * @param {Door} door @param {Status} status
 * @param {object} question
 * @param {string} question.title
 * @param {Child[]} question.notes
 * @param {string} question.command Its end is added.
 * @param {[label: string, end: string][]} question.ends
 * @param {string} question.done
 * @param {number} [question.days] How far ahead the day is that is offered at first.
 */
function askHowLong(door, status, { title, notes, command, ends, done, days = 0 }) {
  const day = html("input", {
    type: "date",
    min: dateAtDoor(status.since),
    value: days > 0 && dateAtDoor(status.since, days),
  });
  const time = html("input", { type: "time", value: days > 0 ? "18:00" : "07:00", required: true });
  // Without a day, the door takes the next time that its clock gets there.
  const work = () => giving(door, `${command} until ${[day.value, time.value].filter(Boolean).join(" ")}`, done)();
  const content = [
    ...notes,
    html(
      "div",
      { class: "choices" },
      ...ends.map(([label, end]) => choice(label, giving(door, `${command} ${end}`, done))),
    ),
    html(
      "div",
      { class: "pair" },
      field("Or until", time),
      door.isOwner && field(days > 0 ? "On" : "On (optional)", day),
    ),
  ];
  openSheet(title, content, { label: "Set this time", work });
}

/** @param {Door} door @param {Status} status @returns {[label: string, end: string][]} */
function usualEnds(door, status) {
  /** @type {[string, string][]} */
  const sunrise = status.curfew.has_place ? [["Until sunrise", "until sunrise"]] : [];
  // The door ends a guest's order after a day at the latest.
  return [["For an hour", "1h"], ...sunrise, door.isOwner ? ["Until I end it", ""] : ["For a day", "24h"]];
}

/** A new order takes the place of a lock or unlock by hand, which must not come as a surprise. @param {Status} status */
const replacesManual = ({ mode }) =>
  mode !== "auto" && caveat(`This ends the ${mode === "locked" ? "lock" : "unlock"} that is on now.`);

/** @param {Door} door @param {Status} status */
function askKeepIn(door, status) {
  askHowLong(door, status, {
    title: "Keep everyone in",
    notes: [
      hint(letsPetsHome(status) ? "Nobody goes out. A pet that is outside can still come home." : "Nobody goes out."),
      caveat(keepInCaveat(status)),
      replacesManual(status),
    ],
    command: "keep-in",
    ends: usualEnds(door, status),
    done: "Keep-in is on.",
  });
}

/** An unlock always has an end, after which the door goes back to whatever held before. @param {Door} door @param {Status} status */
function askUnlock(door, status) {
  const keptIn = status.keep_in ? "Everyone" : listed(indoorPetsAtHome(status).map(petName));
  askHowLong(door, status, {
    title: "Unlock for a while",
    notes: [
      hint("Any animal can come and go. Afterwards the door carries on as before."),
      caveat(keptIn && `${keptIn} can get out meanwhile.`),
    ],
    command: "unlock",
    ends: [
      ["For 10 minutes", "10m"],
      ["For an hour", "1h"],
    ],
    done: "The unlock is on.",
  });
}

/** A lock shuts out whoever is outside, so the page asks first and offers keep-in. @param {Door} door @param {Status} status */
function askLock(door, status) {
  const lock = () =>
    askHowLong(door, status, {
      title: "Lock both ways",
      notes: [hint("Nobody goes out, and nobody can come in."), replacesManual(status)],
      command: "lock",
      ends: usualEnds(door, status),
      done: "The lock is on.",
    });
  const doubt = status.parts.flap ? whoIsOut(status.pets) : "Is everyone home?";
  if (!doubt) return lock();
  const keepInLetsIn = letsPetsHome(status);
  const isKeptIn = status.keep_in && status.mode === "auto";
  openSheet(doubt, [
    hint(
      `A lock shuts out any pet that is outside.${keepInLetsIn ? " Keep-in stops pets from leaving, and still lets them come home." : ""}`,
    ),
    keepInLetsIn && !isKeptIn && button("Keep in instead", () => askKeepIn(door, status), "primary"),
    button("Lock anyway", lock, "danger"),
  ]);
}

/** @param {Door} door @param {Status} status */
function askAway(door, status) {
  const meaning = canBarWayIn(status)
    ? "The door locks both ways, and tells you if it notices a pet that was left behind."
    : "The door stays unlocked, because this latch would trap a stray in the empty house.";
  const out = whoIsOut(status.pets);
  askHowLong(door, status, {
    title: "Going away with the pets",
    notes: [hint(meaning), caveat(out && `${out}. Make sure that every pet is with you.`), replacesManual(status)],
    command: "away",
    ends: [["Until we are back", ""]],
    done: "Have a good trip.",
    days: 7,
  });
}
