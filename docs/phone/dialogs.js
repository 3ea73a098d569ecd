// The two questions that the page asks: for how long, and when the curfew is.
"use strict";

const SIMPLE_WINDOW = /^(\d\d:\d\d) to ((?!24)\d\d:\d\d)$/;

/** Resolves with the value of the button that closed it, which is empty for Cancel and Escape. */
function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/** The end of a command, such as `until 07:00`; empty for none, and null if the owner thought better of it. */
async function askHowLong(title, knowsSun) {
  byId("how-long-title").textContent = title;
  byId("sunrise").hidden = !knowsSun;
  byId("end-date").value = "";
  const answer = await ask(byId("how-long"));
  if (answer === "time") return ["until", byId("end-date").value, byId("end-time").value].filter(Boolean).join(" ");
  return answer === "open" ? "" : answer || null;
}

/** A value for `curfew.window`, or null. Two clock times cover most curfews, and any other is edited as text. */
async function askCurfew(current) {
  const times = (current === "none" ? "21:00 to 07:00" : current).match(SIMPLE_WINDOW);
  const fromTimes = () => `${byId("curfew-start").value} to ${byId("curfew-end").value}`;
  function useWords(text) {
    const inWords = text !== null;
    Object.assign(byId("curfew-words"), { hidden: !inWords, disabled: !inWords });
    Object.assign(byId("curfew-times"), { hidden: inWords, disabled: inWords });
    byId("use-words").hidden = inWords;
    byId("curfew-text").value = text ?? "";
  }
  byId("curfew-start").value = times?.[1] ?? "";
  byId("curfew-end").value = times?.[2] ?? "";
  byId("no-curfew").hidden = current === "none";
  byId("use-words").onclick = () => {
    useWords(fromTimes());
    byId("curfew-text").focus();
  };
  useWords(times ? null : current);
  const answer = await ask(byId("curfew-form"));
  if (answer !== "save") return answer || null;
  return byId("curfew-words").hidden ? fromTimes() : byId("curfew-text").value;
}
