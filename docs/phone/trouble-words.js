// Says of each fault and alert what has happened, what that means for the pets, and what to do.
"use strict";

/** @typedef {[what: string, meaning: string, advice: string]} Trouble */

const CHECK_WIRES = "Check its wires.";
const RESTART = "Switch the door off and on again.";

/** @type {Record<string, Trouble>} */
const FAULTS = {
  light: [
    "The light sensor is not working",
    "The door will not lock at dusk.",
    "See whether it is covered, and check its wires.",
  ],
  temperature: ["The thermometer is not working", "The door will not lock in frost or heat.", CHECK_WIRES],
  latch: [
    "The latch is not working",
    "A pet may be shut out, or get out when it should not.",
    "Go to the door, free the latch and check its power.",
  ],
  "entry-latch": [
    "The latch on the way in is not working",
    "A pet may be shut out, or a stranger get in.",
    "Go to the door, and see that the flap opens inward.",
  ],
  reader: [
    "The tag reader is not working",
    "No pet is let in by its tag, so the door may stay open at night.",
    "Check its wires and the collars, then hold a tag to it.",
  ],
  "inside-reader": [
    "The inside tag reader is not working",
    "A pet may not be let out.",
    "Check its wires, then hold a tag to it.",
  ],
  outside: [
    "The outside sensor is not working",
    "The door does not count on it to let a pet in.",
    "Check its wires and its view, then walk past it.",
  ],
  flap: [
    "The flap needs a look",
    "The door cannot tell who is home, and may stay open at night.",
    "See that the flap swings shut, then push it each way.",
  ],
  release: ["The emergency release is not working", "It would not unlock the door.", CHECK_WIRES],
  button: ["The button is not working", "Pressing it will not unlock the door.", CHECK_WIRES],
  led: ["The status light is not working", "The pets are not affected.", CHECK_WIRES],
  bluetooth: ["Bluetooth is not working", "The pets are not affected, but no phone can connect that way.", RESTART],
  control: [
    "The door cannot be reached over the network",
    "It still follows its rules, but alerts may not reach you.",
    RESTART,
  ],
  clock: ["The door does not know the time", "It is not keeping any curfew.", "Check its connection to the internet."],
  storage: [
    "The memory card is full or failing",
    "After a power cut, the door could forget who is out.",
    "Free some space on the card, or replace it.",
  ],
  config: [
    "The settings file has a mistake",
    "The door goes on with its earlier settings.",
    "Ask whoever edited the file to correct it.",
  ],
  power: ["The power supply is too weak", "The door could stop with the latch shut.", "Fit a stronger supply."],
};

/** @param {string} fault @param {Status} [status] @returns {Trouble} */
function faultWords(fault, status) {
  const [what, meaning, advice] = FAULTS[fault] ?? [
    "A part is not working",
    "The door may not follow its rules.",
    "Go and check it.",
  ];
  const locksTheDoor = status?.reason === "sensor" && (fault === "light" || fault === "temperature");
  const isCatch = fault === "latch" && status?.parts.blocks === "exit";
  if (isCatch) return [what, "A pet may be kept in, or get out when it should not.", advice];
  return [what, locksTheDoor ? "The door stays locked meanwhile." : meaning, advice];
}

/** Undefined for an alert that only repeats a fault, or is no trouble. @param {string} alert @returns {Trouble | undefined} */
function alertWords(alert, pet = "A pet") {
  /** @type {Record<string, Trouble>} */
  const troubles = {
    "shut-out": [`${pet} may be shut out`, "There is no way in just now.", "Unlock the door, or open it by hand."],
    escaped: [`${pet} got out`, "That was while everyone was being kept in.", "Call your pet home."],
    "indoor-pet-out": [`${pet} may have got out`, "This pet should be indoors.", "Go and look."],
    "long-out": [
      `${pet} has been out for a long time`,
      "The door has seen no return.",
      "If your pet is home, say so under Pets.",
    ],
    "still-out": [`${pet} is still out`, "It is time to be in.", "Call your pet, or say under Pets that it is home."],
    "left-open": [
      "The door has been standing open",
      "Pets that should stay in can get out.",
      "See who is home, and what is holding it open.",
    ],
    "left-behind": [
      `${pet} may have been left behind`,
      "The door noticed an animal while you are away.",
      "Ask someone to go and look.",
    ],
    released: ["The emergency release is on", "Any animal can come and go.", "Switch it off when all is well."],
    restarts: ["The door keeps restarting", "It may miss a pet that asks to come in.", "Check its power supply."],
    "tag-unread": [`${pet}’s tag is not being read`, "The door may not open for it.", "Check the collar."],
    "flap-open": ["The flap is stuck open", "The door cannot lock.", "Clear whatever is holding it."],
    "locked-too-long": [
      "The door has been locked for a long time",
      "The pets have not been able to go out.",
      "Check that this is what you want.",
    ],
    "sensor-failed": [
      "A sensor has noticed nothing for days",
      "The door may not open for a pet that comes home.",
      "Try it with a tag, or walk past it.",
    ],
  };
  return troubles[alert];
}
