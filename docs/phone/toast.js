// Says briefly what came of a tap.
"use strict";

const TOAST_MS = 4000;
const LETTER_MS = 80;

let toastTimer = 0;

/** @param {string} text @param {"good" | "bad"} tone */
function toast(text, tone = "good") {
  clearTimeout(toastTimer);
  byId("toast").className = tone;
  update(byId("toast"), [icon(tone === "good" ? "check" : "alert"), html("span", {}, text)]);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), Math.max(TOAST_MS, text.length * LETTER_MS));
}

/** @param {unknown} error */
function failureWords(error) {
  if (error instanceof Refusal) return sentence(error.message);
  if (error instanceof Silence || error instanceof Uninvited)
    return "The door did not answer, so that may not have been done.";
  throw error;
}

/** Does something that needs no question first. @param {() => Promise<unknown>} work @param {string} done */
async function perform(work, done) {
  try {
    await work();
    toast(done);
  } catch (error) {
    toast(failureWords(error), "bad");
  }
}
