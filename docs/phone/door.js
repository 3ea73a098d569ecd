// What the page knows of the door, and the commands that keep it up to date or change it.
"use strict";

const SETTINGS = ["light.threshold", "light.margin", "temperature.low", "temperature.high", "curfew.latitude", "curfew.window"];
// The door announces its latch and temperature, but neither the light nor a new reason.
const POLL_MS = 5000;
const POLLS_PER_FULL_READ = 6;
const ALERTS_KEPT = 20;

function numberOrNull(text) {
  const number = parseFloat(text);
  return Number.isFinite(number) ? number : null;
}

const toCelsius = (degrees, unit) => (unit === "F" ? ((degrees - 32) * 5) / 9 : degrees);

class Door {
  status = null;
  /** Temperatures are in °C. Empty while the door keeps its settings from this phone. */
  settings = {};
  pets = [];
  alerts = [];
  events = [];
  /** Until a phone is paired, a guarded door takes only `1`, `0`, `status` and `help`. */
  isUnpaired = false;

  #handlers;
  #conversation = null;
  #pollTimer;
  #polls = 0;
  #followsHistory = false;
  #refreshing = false;
  #refreshAgain = false;

  /** `change()` follows every field, `alert(text)` passes one on, `event()` says that history has grown,
   * and `silence()` says that the door stopped answering. */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  async open(conversation) {
    this.#conversation = conversation;
    this.isUnpaired = false;
    conversation.onNews = (key, value) => this.#hear(key, value);
    await this.#readStatus();
    await this.#readPets();
    await this.#readSettings();
    this.#pollLater();
  }

  close() {
    clearTimeout(this.#pollTimer);
    this.#conversation = null;
  }

  async setMode(mode) {
    if (!this.isUnpaired) return this.#command({ locked: "lock", auto: "auto", unlocked: "unlock 10m" }[mode]);
    await this.#conversation.tell({ locked: "1", auto: "0" }[mode]);
    this.#refresh();
  }

  /** `value` is text as an owner would type it, such as `700` or `36F`. */
  async set(key, value) {
    await this.#command(`set ${key} ${value}`);
    await this.#readSettings([key]);
  }

  /** `what` is `home`, `out`, `outdoor`, or `indoor` with its end. */
  tellOfPet(name, what) {
    return this.#command(`pet ${name} ${what}`.trim());
  }

  /** `verb` is `keep-in`, `away`, `lock` or `unlock`, and `end` such as `1h`, `until 07:00` or nothing. */
  override(verb, end) {
    return this.#command(`${verb} ${end}`.trim());
  }

  letOut() {
    return this.#command(this.status.keepIn ? "keep-in off" : "unlock 10m");
  }

  /** History is the longest reply, so it is read only while someone looks at it. */
  followHistory(follows) {
    this.#followsHistory = follows;
    if (follows) this.#refresh();
  }

  async #command(text) {
    const reply = await this.#conversation.ask(text);
    this.#refresh();
    return reply;
  }

  #hear(key, value) {
    if (key === "alert" || key === "event") this.#handlers.event();
    if (key === "alert") {
      this.alerts = [{ text: value, time: new Date() }, ...this.alerts].slice(0, ALERTS_KEPT);
      this.#handlers.alert(value);
      this.#handlers.change();
    }
    this.#refresh();
  }

  /** News that arrives during a refresh costs one more, however much of it there is. */
  async #refresh() {
    this.#refreshAgain = this.#refreshing;
    const conversation = this.#conversation;
    if (this.#refreshing || !conversation) return;
    this.#refreshing = true;
    try {
      await this.#readStatus();
      await this.#readPets();
      if (this.#followsHistory && !this.isUnpaired) await this.#readHistory();
      if (this.#polls >= POLLS_PER_FULL_READ) await this.#readSettings();
    } catch (error) {
      // A refusal here is passing, and may have been meant for another phone.
      if (!(error instanceof Refusal) && conversation === this.#conversation) this.#handlers.silence();
    }
    this.#refreshing = false;
    if (this.#refreshAgain) this.#refresh();
    else this.#pollLater();
  }

  #pollLater() {
    clearTimeout(this.#pollTimer);
    this.#pollTimer = setTimeout(() => {
      this.#polls += 1;
      this.#refresh();
    }, POLL_MS);
  }

  async #readStatus() {
    const reply = await this.#conversation.ask("status", "status");
    const temperature = numberOrNull(reply.one("temperature"));
    const unit = reply.one("temperature").at(-1);
    this.status = {
      ...Object.fromEntries(["latch", "mode", "reason", "why", "since", "next"].map((key) => [key, reply.one(key)])),
      light: numberOrNull(reply.one("light")),
      temperature: toCelsius(temperature, unit),
      unit: temperature === null ? this.status?.unit : unit === "F" ? "F" : "C",
      keepIn: reply.one("keep-in"),
      away: reply.one("away"),
      entry: reply.one("entry"),
      guest: reply.one("guest"),
      unused: reply.all("unused"),
      faults: reply.all("fault"),
      warnings: reply.all("warning"),
    };
    this.#handlers.change();
  }

  async #readPets() {
    if (this.isUnpaired) return;
    const pets = [];
    try {
      for (const { key, value } of (await this.#conversation.ask("pets", "pets")).lines) {
        if (key === "pet") pets.push({ name: value });
        else if (pets.length && ["where", "since", "certain", "indoor", "curfew"].includes(key)) pets.at(-1)[key] = value;
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.isUnpaired = /\bpair/i.test(error.message);
    }
    this.pets = pets;
    this.#handlers.change();
  }

  async #readHistory() {
    this.events = (await this.#conversation.ask("history", "history")).all("event");
    this.#handlers.change();
  }

  async #readSettings(keys = SETTINGS) {
    if (keys === SETTINGS) this.#polls = 0;
    const fresh = {};
    for (const key of this.isUnpaired ? [] : keys) {
      if (key === "curfew.latitude" && this.status.guest) continue; // The home's position is for its owners.
      const value = (await this.#conversation.ask(`get ${key}`, key)).one("value");
      fresh[key] = key === "curfew.window" ? value : numberOrNull(value);
    }
    this.settings = this.isUnpaired ? {} : { ...this.settings, ...fresh };
    this.#handlers.change();
  }
}
