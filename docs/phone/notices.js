// What needs attention, at the top of Today: the most urgent first.
"use strict";

const URGENT_PRIORITY = 4;

/** @param {Door} door @param {Status} status */
function troubleNotices(door, status) {
  /** @param {boolean} isUrgent @param {Trouble} trouble @param {Child} [action] */
  const show = (isUrgent, [what, meaning, advice], action) => ({
    isUrgent,
    node: notice(isUrgent ? "urgent" : "warning", "alert", what, `${meaning} ${advice}`, action),
  });
  const alerts = status.open_alerts.flatMap(({ alert, priority, fault, pet }) => {
    const named = status.pets.find((each) => each.name === pet);
    const isToldAsFault = alert !== "shut-out" && fault && status.faults.includes(fault);
    const isToldAsShutOut =
      alert === "still-out" && status.open_alerts.some((each) => each.alert === "shut-out" && each.pet === pet);
    const trouble = !isToldAsFault && !isToldAsShutOut && alertWords(alert, named ? petName(named) : pet);
    const canUnlock = alert === "shut-out" && status.mode !== "unlocked" && door.allows("unlock");
    const unlock =
      canUnlock &&
      (whoIsKeptIn(status)
        ? button("Unlock for a while", () => askUnlock(door, status))
        : button("Unlock for 10 minutes", () => perform(() => door.command("unlock 10m"), "The unlock is on.")));
    if (trouble && alert === "shut-out" && !door.allows("unlock"))
      trouble[2] = "Tell an owner, or let the pet in by another door.";
    return trouble ? [show(priority >= URGENT_PRIORITY, trouble, unlock)] : [];
  });
  const faults = status.faults.map((fault) => show(fault.endsWith("latch"), faultWords(fault, status)));
  const delivery = status.alerts.problem
    ? [
        show(false, [
          "Alerts are not getting out",
          "You would not be told if a pet were shut out.",
          "Check the door’s connection to the internet.",
        ]),
      ]
    : [];
  return [...alerts, ...faults, ...delivery]
    .sort((a, b) => Number(b.isUrgent) - Number(a.isUrgent))
    .map(({ node }) => node);
}

/** A neighbour's cat has a tag too, so one can be waved away on this phone. @param {Door} door @param {Status} status @param {() => void} redraw */
function newTagNotice(door, status, redraw) {
  const ignored = memory.get("ignored-tags")?.split(" ") ?? [];
  const sighting = status.unknown_tags.find(({ tag }) => !ignored.includes(tag));
  if (!sighting || !door.isOwner) return null;
  const ignore = () => {
    memory.set("ignored-tags", [sighting.tag, ...ignored].slice(0, 50).join(" "));
    redraw();
  };
  const text = `It was at the door at ${when(sighting.at)}. If it is your pet’s, name it.`;
  const name = button("Name it", () => askNewPet(door, status, sighting.tag), "primary");
  return notice("news", "tag", "A new tag was seen", text, name, button("Not mine", ignore, "plain"));
}
