// Asks for a curfew, the door's or a pet's: two times, or any other form in words.
"use strict";

const SIMPLE_CURFEW = /^((?!24)\d\d:\d\d|sunset) to ((?!24)\d\d:\d\d|sunrise)$/;

/** One end of a curfew. @param {string} label @param {"sunset" | "sunrise"} sun @param {string} value @param {string} usualTime */
function curfewEdge(label, sun, value, usualTime) {
  const kind = menu(
    [
      ["clock", "A time"],
      [sun, capitalised(sun)],
    ],
    value === sun ? sun : "clock",
  );
  const time = html("input", {
    type: "time",
    value: value === sun ? usualTime : value,
    required: true,
    "aria-label": `${label} time`,
  });
  const follow = () => {
    time.hidden = time.disabled = kind.value === sun;
  };
  kind.addEventListener("change", follow);
  follow();
  return {
    node: html("div", { class: "pair" }, field(label, kind), time),
    text: () => (kind.value === sun ? sun : time.value),
  };
}

/** @param {Door} door @param {Status} status @param {{title: string, notes: Child[], windows: string | null, command: string}} question */
function askCurfew(door, status, { title, notes, windows, command }) {
  const simple = (windows ?? "21:00 to 07:00").match(SIMPLE_CURFEW);
  const start = curfewEdge("From", "sunset", simple?.[1] ?? "21:00", "21:00");
  const end = curfewEdge("To", "sunrise", simple?.[2] ?? "07:00", "07:00");
  const words = html("input", { value: windows, required: true, autocapitalize: "none", autocomplete: "off" });
  const place = placeFields(door);
  const useWords = () => {
    words.value = text();
    showPart(timesPart, false);
    showPart(wordsPart, true);
    words.focus();
  };
  /** @type {HTMLFieldSetElement} */
  const timesPart = html(
    "fieldset",
    {},
    start.node,
    end.node,
    button("Different times on some days", useWords, "plain"),
  );
  const wordsPart = html(
    "fieldset",
    {},
    field("Times", words),
    hint("For example: weekdays 21:30 to 06:30 and sat,sun sunset+30m to sunrise"),
  );
  const placePart = html(
    "fieldset",
    {},
    hint("To work out the sun’s times, the door needs to know where it is."),
    ...place.nodes,
  );
  const text = () => (timesPart.hidden ? words.value.trim() : `${start.text()} to ${end.text()}`);
  const askPlaceIfNeeded = () => showPart(placePart, !status.curfew.has_place && /sunrise|sunset/i.test(text()));
  showPart(timesPart, Boolean(simple));
  showPart(wordsPart, !simple);
  askPlaceIfNeeded();
  timesPart.addEventListener("change", askPlaceIfNeeded);
  words.addEventListener("input", askPlaceIfNeeded);

  async function work() {
    const done = placePart.hidden ? "The curfew is set." : withWarnings("The curfew is set.", await place.save());
    await door.command(`${command} ${text()}`);
    return done;
  }
  const remove =
    windows && choice("Remove the curfew", giving(door, `${command} none`, "The curfew was removed."), "plain");
  openSheet(title, [...notes, timesPart, wordsPart, hint(zoneWords(status.since)), placePart, remove], {
    label: "Save",
    work,
  });
}
