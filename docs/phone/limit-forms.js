// Asks at what temperature and darkness the door locks.
"use strict";

/** @param {Door} door @param {Status} status */
function askTemperatures(door, status) {
  const unit = unitOf(status);
  const before = { low: inUnit(status.thresholds.low, unit), high: inUnit(status.thresholds.high, unit) };
  const [low, high] = [before.low, before.high].map((value) =>
    html("input", { type: "number", step: "any", required: true, value }),
  );
  async function work() {
    const after = { low: low.valueAsNumber, high: high.valueAsNumber };
    if (after.low >= after.high) throw new Refusal("the cold limit has to be below the hot one");
    // The door takes one limit at a time, and they may not cross on the way.
    /** @type {("low" | "high")[]} */
    const order = after.high > before.high ? ["high", "low"] : ["low", "high"];
    for (const key of order)
      if (after[key] !== before[key]) await door.command(`set temperature.${key} ${after[key]}${unit}`);
    return "The limits are set.";
  }
  const now = status.temperature !== null && hint(`It is ${degrees(status.temperature, status)} outside now.`);
  openSheet(
    "Cold and heat",
    [
      now,
      caveat(shutOutCaveat(status)),
      html("div", { class: "pair" }, field(`Lock below (°${unit})`, low), field(`Lock above (°${unit})`, high)),
    ],
    { label: "Save", work },
  );
}

/** The sensor's numbers mean nothing to anyone, so the limit is taught by pointing at the present light. @param {Door} door @param {Status} status */
function askDusk(door, status) {
  const isDark = status.conditions.dark;
  async function teach() {
    await door.command("set light.threshold now").catch((error) => {
      // The door's own reason is given in the sensor's numbers.
      throw error instanceof Refusal
        ? new Refusal("the door cannot use the light as it is now. Try again at dusk")
        : error;
    });
    return "From now on, the door locks when it is a little darker than this.";
  }
  const text = isDark
    ? "The door takes this light for dark. If it is still light enough to be out, say so, and it will wait until it is darker."
    : "If the door locks too late, come back here at dusk, just before you want it to lock. If it locks too early, come back when it has.";
  openSheet("Dusk", [
    hint(text),
    status.light !== null &&
      choice(isDark ? "It locked too early" : "It should lock about now", teach, isDark ? "primary" : "soft"),
    choice(
      "Go back to how it was set up",
      giving(door, "reset light.threshold", "Dusk is back to how it was set up."),
      "plain",
    ),
  ]);
}
