// Tells the door's history as a household would: "Mia came in after 50 min".
"use strict";

/** @typedef {{time: string, icon: IconName, text: string, pet?: string}} Moment */

/** Why the door locked or unlocked, where that needs saying. @type {Partial<Record<Reason, string>>} */
const BECAUSE = {
  release: "by the emergency release",
  manual: "by hand",
  away: "while you are away",
  "keep-in": "to keep everyone in",
  "indoor-pet": "to keep a pet indoors",
  "pet-outside": "to wait for a pet",
  curfew: "for the curfew",
  cold: "because of the cold",
  hot: "because of the heat",
  dark: "as it got dark",
  sensor: "because a sensor failed",
  selective: "to all but your pets",
};

/** Newest first, without the door's own bookkeeping. @param {DoorEvent[]} events Oldest first. @param {PetStats[]} pets */
function moments(events, pets) {
  /** @type {Map<string | undefined, string>} */
  const leftAt = new Map();
  /** @type {LatchPosition | undefined} */
  let position;

  /** An outing that began before these events is known only to the statistics. @param {DoorEvent} event */
  function timeOutside({ pet, time }) {
    const outings = pets.find(({ name }) => name === pet)?.outings ?? [];
    const left = leftAt.get(pet) ?? outings.find(({ to, doubt }) => !doubt && to === time)?.from;
    leftAt.delete(pet);
    const seconds = pet && left ? (Date.parse(time) - Date.parse(left)) / 1000 : 0;
    return seconds >= 60 ? ` after ${duration(seconds)}` : "";
  }

  /** @param {DoorEvent} event @returns {[IconName, string] | undefined} */
  function tell(event) {
    const { kind, alert, pet, fault, reason, wanted, where } = event;
    const name = pet ?? "A pet";
    if (alert === "came-in") return ["in", `${name} came in${timeOutside(event)}`];
    if (alert === "went-out") {
      leftAt.set(pet, event.time);
      return ["out", `${name} went out`];
    }
    if (where) {
      leftAt.delete(pet);
      return ["edit", `${name} was marked as ${where}`];
    }
    if (kind === "decision") {
      // The door opens for a moment at each passage, which the passage itself tells.
      if (reason === "let-in" || reason === "let-out" || wanted === position || !reason) return;
      position = wanted;
      return [wanted === "locked" ? "lock" : "unlock", `${capitalised(wanted ?? "")} ${BECAUSE[reason] ?? ""}`.trim()];
    }
    if (fault && kind === "fault") return ["alert", faultWords(fault)[0]];
    if (fault && kind === "recovery") return ["check", `Over: ${faultWords(fault)[0].replace("The", "the")}`];
    if (alert === "unknown-tag") return ["tag", "An unknown tag was at the door"];
    if (alert === "tried-locked-door") return ["alert", `${name} tried the locked door`];
    const trouble = alert && !fault && alertWords(alert, pet);
    return trouble ? ["alert", trouble[0]] : undefined;
  }

  /** @type {Moment[]} */
  const told = [];
  for (const event of events) {
    const words = tell(event);
    if (words) told.push({ time: event.time, icon: words[0], text: words[1], pet: event.pet });
  }
  return told.reverse();
}

/** @param {Moment[]} shown @param {Status} status */
function timeline(shown, status) {
  const days = [...new Set(shown.map(({ time }) => dayOf(time)))];
  return days.flatMap((day) => {
    const items = shown
      .filter(({ time }) => dayOf(time) === day)
      .map(({ time, icon: name, text, pet }) => {
        const coat = pet && status.pets.some((each) => each.name === pet) ? coatOf(pet, status) : "";
        return html(
          "li",
          {},
          html("span", { class: `badge ${coat}` }, icon(name)),
          html("span", {}, text),
          html("time", { datetime: time }, clockOf(time)),
        );
      });
    return [html("h3", {}, capitalised(day)), html("ul", { class: "timeline" }, ...items)];
  });
}
