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
 * @param {(door: Door, status: Status) => void} [question.askAgain] For an order that would shut out a pet that has left meanwhile.
 */
function askHowLong(door, status, { title, notes, command, ends, done, days = 0, askAgain }) {
  /** @param {string} end */
  async function give(end) {
    const latest = door.status ?? status;
    const wereOut = status.pets.filter(mayBeOut).map((pet) => pet.name);
    const hasOneLeft = latest.pets.some((pet) => mayBeOut(pet) && !wereOut.includes(pet.name));
    if (!askAgain || !hasOneLeft) return giving(door, `${command} ${end}`, done)();
    askAgain(door, latest);
    return null;
  }
  const day = html("input", {
    type: "date",
    min: dateAtDoor(status.since),
    value: days > 0 && dateAtDoor(status.since, days),
  });
  const time = html("input", { type: "time", value: days > 0 ? "18:00" : "07:00", required: true });
  // Without a day, the door takes the next time that its clock gets there.
  const work = () => give(`until ${[day.value, time.value].filter(Boolean).join(" ")}`);
  const content = [
    ...notes,
    html("div", { class: "choices" }, ...ends.map(([label, end]) => choice(label, () => give(end)))),
    html(
      "div",
      { class: "pair" },
      field("Or until", time),
      door.isOwner && field(days > 0 ? "On" : "On (optional)", day),
    ),
    hint(zoneWords(status.since)),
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

/** @param {Status} status */
const releaseWins = ({ reason }) =>
  reason === "release" && caveat("The door stays open until the emergency release is switched off.");

/** "Tom is out", or a question if the door cannot know. Empty if everyone is home. @param {Status} status */
const whoCouldBeShutOut = ({ parts, pets }) => (parts.flap ? whoIsOut(pets) : "Is everyone home?");

/** Those whom an unlock would let out against an order. Empty if there are none. @param {Status} status */
const whoIsKeptIn = (status) => (status.keep_in ? "Everyone" : listed(indoorPetsAtHome(status).map(petName)));

/** @param {Door} door @param {Status} status */
function askKeepIn(door, status) {
  askHowLong(door, status, {
    title: "Keep everyone in",
    notes: [
      hint(letsPetsHome(status) ? "Nobody goes out. A pet that is outside can still come home." : "Nobody goes out."),
      caveat(keepInCaveat(status)),
      releaseWins(status),
      replacesManual(status),
    ],
    command: "keep-in",
    ends: usualEnds(door, status),
    done: "Keep-in is on.",
  });
}

/** An unlock always has an end, after which the door goes back to whatever held before. @param {Door} door @param {Status} status */
function askUnlock(door, status) {
  const keptIn = whoIsKeptIn(status);
  const shutsOutAfterwards = canBarWayIn(status) && (status.mode === "locked" || status.away || !letsPetsHome(status));
  askHowLong(door, status, {
    title: "Unlock for a while",
    notes: [
      hint("Any animal can come and go. Afterwards the door carries on as before."),
      caveat(keptIn && `${keptIn} can get out meanwhile.`),
      caveat(shutsOutAfterwards && "If it locks again afterwards, a pet that is still outside is shut out."),
    ],
    command: "unlock",
    ends: [
      ["For 10 minutes", "10m"],
      ["For an hour", "1h"],
    ],
    done: "The unlock is on.",
  });
}

/** The status does not show a lock that lies under the unlock, so the page asks whenever a pet may be out. @param {Door} door @param {Status} status */
function endUnlock(door, status) {
  const done = "The unlock has ended.";
  const doubt = canBarWayIn(status) && whoCouldBeShutOut(status);
  if (!doubt) return perform(() => door.command("unlock off"), done);
  const meaning =
    status.away || !letsPetsHome(status)
      ? "If the door locks now, it shuts out any pet that is outside."
      : "If a lock was on before this unlock, it comes back and shuts out any pet that is outside.";
  openSheet(doubt, [hint(meaning), choice("End it anyway", giving(door, "unlock off", done), "danger")]);
}

/** A lock shuts out whoever is outside, so the page asks first and offers keep-in. @param {Door} door @param {Status} status */
function askLock(door, status) {
  const lock = () =>
    askHowLong(door, status, {
      title: "Lock both ways",
      notes: [
        hint("Nobody goes out, and nobody can come in."),
        releaseWins(status),
        caveat(
          status.mode === "unlocked" && "If this lock ends before the unlock that is on now, the door opens again.",
        ),
      ],
      command: "lock",
      ends: usualEnds(door, status),
      done: "The lock is on.",
      askAgain: askLock,
    });
  const doubt = whoCouldBeShutOut(status);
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
  const { flap, reader, inside_reader, outside } = status.parts;
  const watches = flap || reader || inside_reader || outside;
  const meaning = canBarWayIn(status)
    ? `The door locks both ways, and ${watches ? "raises an alert if it notices" : "has no way to notice"} a pet that was left behind.`
    : "The door stays unlocked, because this latch would trap a stray in the empty house.";
  const doubt = flap ? whoIsOut(status.pets) : "The door cannot tell who is out";
  askHowLong(door, status, {
    title: "Going away with the pets",
    notes: [
      hint(meaning),
      caveat(doubt && `${doubt}. Make sure that every pet is with you.`),
      releaseWins(status),
      replacesManual(status),
    ],
    command: "away",
    ends: [["Until we are back", ""]],
    done: "Have a good trip.",
    days: 7,
    askAgain: askAway,
  });
}
