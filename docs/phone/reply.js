// What can come of a command, over either link.
"use strict";

/** The door answered `error:`. The message is its reason. */
class Refusal extends Error {}

/** The door did not answer. */
class Silence extends Error {}

class Reply {
  /** @param {{key: string, value: string}[]} lines @param {string} text What follows `ok:`. */
  constructor(lines, text) {
    this.lines = lines;
    this.text = text;
  }

  /** @param {string} key */
  all(key) {
    return this.lines.filter((line) => line.key === key).map((line) => line.value);
  }

  /** @param {string} key */
  one(key) {
    return this.all(key).pop() ?? "";
  }
}
