// Draws the page from the link and the door. What the door says is only ever set as text.
"use strict";

const LINK_WORDS = {
  none: "Not connected",
  connecting: "Connecting…",
  connected: "Connected",
  "turned-away": "Not paired",
  paused: "Paused",
  unreachable: "Cannot be reached",
  uninvited: "Not invited",
};
const LATCH_WORDS = { locked: "Locked", unlocked: "Unlocked", moving: "Moving…", jammed: "Jammed" };
const REASON_WORDS = {
  release: "Emergency release",
  manual: "By hand",
  away: "The pets are away",
  "let-in": "Letting a pet in",
  "let-out": "Letting a pet out",
  "keep-in": "Keeping them in",
  "indoor-pet": "An indoor pet",
  "pet-outside": "Waiting for a pet",
  curfew: "Curfew",
  cold: "Too cold",
  hot: "Too hot",
  dark: "It is dark",
  sensor: "A sensor has failed",
  selective: "Known pets only",
  clear: "All clear",
};
const FAULT_WORDS = {
  light: "The light sensor has failed.",
  temperature: "The thermometer has failed.",
  latch: "The latch is not working. Check it by hand.",
  "entry-latch": "The entry latch is not working. Check it by hand.",
  clock: "The clock is not set, so curfews are suspended.",
  storage: "The door cannot save to its card.",
  config: "The settings file has a mistake. The last good settings are in use.",
  reader: "The tag reader has failed.",
  "inside-reader": "The inside tag reader needs a look.",
  outside: "The sensor in front of the door needs a look.",
  flap: "The flap or its switches need a look.",
  release: "The emergency release input is not working.",
  button: "The push button is not working.",
  led: "The status light is not working.",
  control: "The Pi’s petdoorctl cannot reach the door.",
};
const TOAST_MS = 6000;
const LETTER_MS = 70;

const byId = (id) => document.getElementById(id);
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The door words its sentences in its own unit, which need not be this phone's. */
function inUnit(text, unit) {
  return text.replace(/(-?\d+(?:\.\d+)?) °([CF])/g, (whole, degrees, from) =>
    from === unit ? whole : oneDecimal(SCALES[unit].from(toCelsius(Number(degrees), from))) + SCALES[unit].unit,
  );
}

/** A door that has a fault is never "All clear". */
function headline({ latch, reason, faults }) {
  if (latch === "jammed" || faults.includes("latch")) return "Check the bolt";
  if (reason === "clear" && faults.length > 0) return "No reason to lock";
  return REASON_WORDS[reason] ?? sentence(reason);
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** A screen reader speaks again whatever is written again, so both of these write only what has changed. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function setList(id, items, draw) {
  const list = byId(id);
  const content = JSON.stringify(items);
  if (list.drawnFrom === content) return;
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  list.drawnFrom = content;
  list.replaceChildren(...items.map(draw));
  list.children[focused]?.querySelector("button")?.focus();
}

class View {
  #actions;
  #thermometer;
  #lightGauge;
  #toastTimer;
  #greeting = { latch: byId("latch").textContent, reason: byId("reason").textContent };

  /** `actions` has `set(key, text)`, `tellOfPet(name, what)` and `keepIndoors(name)`. */
  constructor(actions) {
    this.#actions = actions;
    this.#thermometer = new Gauge(
      byId("temperature"),
      ([low, high], { unit }) => `Locks below ${oneDecimal(low)}${unit} and above ${oneDecimal(high)}${unit}.`,
      actions.set,
    );
    this.#lightGauge = new Gauge(
      byId("light"),
      ([threshold], _, { "light.margin": margin }) =>
        `Locks below ${threshold - margin}, unlocks above ${threshold + margin}.`,
      actions.set,
    );
  }

  draw(link, door, unit) {
    const { status } = door;
    const connected = link.state === "connected";
    document.body.dataset.link = link.state;
    setText("door-name", link.device?.name ?? "Pet door");
    setText("link", LINK_WORDS[link.state]);
    byId("welcome").hidden = link.state !== "none";
    byId("forget").hidden = link.state === "none" || Boolean(SERVED_BY);
    byId("uninvited").hidden = link.state !== "uninvited";
    byId("news").hidden = Boolean(SERVED_BY);
    for (const controls of document.querySelectorAll(".live")) {
      controls.hidden = !status;
      controls.disabled = !connected;
    }
    this.#drawHero(status, link.state, unit);
    this.#drawPairing(link.state === "turned-away", connected && door.isUnpaired);
    const faults = status?.faults.map((fault) => FAULT_WORDS[fault] ?? `Fault: ${fault}.`) ?? [];
    // The pairing card says it better, and a phone on the network has no need to pair.
    const warnings = status?.warnings.filter((text) => !text.includes("petdoorctl pair")).map(sentence) ?? [];
    setList("problems", [...faults, ...warnings], (text) => element("li", text));
    if (!status) return byId("earlier").removeAttribute("open");

    for (const button of byId("modes").querySelectorAll("button")) {
      button.setAttribute("aria-pressed", button.dataset.mode === status.mode);
      button.disabled = door.isUnpaired && button.dataset.mode === "unlocked";
    }
    byId("until").hidden = door.isUnpaired;
    this.#drawDaily(door);
    this.#drawRules(door);
    for (const radio of byId("units").querySelectorAll("input")) radio.checked = radio.value === unit;
    this.#thermometer.show(status.temperature, door.settings, SCALES[unit]);
    this.#lightGauge.show(status.light, door.settings, SCALES.light);
    byId("no-alerts").hidden = door.alerts.length > 0;
    setList("alerts", door.alerts, ({ text, time }) =>
      element("li", element("span", text), element("time", time.toLocaleTimeString([], { timeStyle: "short", hour12: false }))),
    );
    byId("earlier").hidden = door.isUnpaired;
    setList("events", door.events.toReversed(), (text) => element("li", text));
  }

  toast(text, isBad = false) {
    clearTimeout(this.#toastTimer);
    byId("toast").textContent = text;
    byId("toast").classList.toggle("bad", isBad);
    this.#toastTimer = setTimeout(() => setText("toast", ""), Math.max(TOAST_MS * (isBad ? 2 : 1), text.length * LETTER_MS));
  }

  #drawHero(status, linkState, unit) {
    Object.assign(byId("hero").dataset, { latch: status?.latch ?? "", reason: status?.reason ?? "" });
    byId("picture").classList.toggle("barred", Boolean(status) && status.latch !== "unlocked");
    const latch = status && (LATCH_WORDS[status.latch] ?? sentence(status.latch));
    const isStale = status && linkState === "unreachable";
    setText("latch", isStale ? "Not known" : (latch ?? this.#greeting.latch));
    setText("reason", isStale ? `Last seen: ${latch.toLowerCase()}` : status ? headline(status) : this.#greeting.reason);
    setText("why", sentence(inUnit(status?.why ?? "", unit).replace(/^by hand,? ?/, "")));
    setText("since", status?.since ? `Since ${status.since}` : "");
    setText("entry", status?.entry && !isStale ? `Way in ${status.entry.replace(/: [\w-]+ \((.*)\)$/, ": $1")}` : "");
    const isLooking = linkState === "connecting" && !status && !SERVED_BY;
    const lost = linkState === "unreachable" && `The door cannot be reached${status ? ", so this may be out of date" : ""}.`;
    const searching = isLooking ? "Looking for the door. Is it in range?" : lost;
    const outdated = status && linkState !== "connected" ? "Not connected: this may be out of date." : "";
    setText("next", searching || outdated || sentence(inUnit(status?.next ?? "", unit)));
  }

  #drawDaily({ status, pets, isUnpaired }) {
    byId("daily").hidden = isUnpaired;
    byId("keep-in").classList.toggle("on", Boolean(status.keepIn));
    setText("keep-in-state", sentence(status.keepIn) || "Nobody goes out");
    setText("let-out-state", status.keepIn ? "Ends keep-in" : "Unlocks for 10 min");
    byId("away").hidden = isUnpaired || Boolean(status.guest);
    setText("away", status.away ? "We are back" : "Going away with the pets…");
    setText("guest", status.guest && `You are a guest here, ${status.guest}.`);
    byId("home").hidden = pets.length === 0;
    setList("pets", pets.map((pet) => ({ ...pet, isGuest: Boolean(status.guest) })), (pet) => this.#pet(pet));
  }

  /** A rule that is not in force is left out, except for the owner's way to begin a curfew. */
  #drawRules({ status, settings }) {
    const curfew = settings["curfew.window"];
    const hasCurfew = curfew && curfew !== "none";
    byId("curfew").hidden = !curfew || (!hasCurfew && Boolean(status.guest));
    byId("curfew").classList.toggle("unset", !hasCurfew);
    byId("edit-curfew").hidden = Boolean(status.guest);
    setText("edit-curfew", hasCurfew ? "Change" : "Set a curfew");
    byId("edit-curfew").setAttribute("aria-label", hasCurfew ? "Change curfew" : "Set a curfew");
    setList("windows", hasCurfew ? curfew.split(" and ") : [], (text) => element("li", sentence(text)));
    for (const sensor of ["temperature", "light"]) byId(sensor).hidden = status.unused.includes(sensor);
    for (const slider of document.querySelectorAll(".limit input")) slider.disabled = Boolean(status.guest);
  }

  #drawPairing(isTurnedAway, isUnpaired) {
    byId("pairing").hidden = !isTurnedAway && !isUnpaired;
    byId("retry").hidden = !isTurnedAway;
    setText(
      "pairing-why",
      isTurnedAway
        ? "The door turned this phone away. It talks only to phones that are paired with it."
        : "Anyone in range can lock this door. Pair to end that, and to unlock it, see your pets and set its limits.",
    );
  }

  #pet({ name, where, since, certain, indoor, curfew, isGuest }) {
    const item = byId("pet").content.firstElementChild.cloneNode(true);
    const isGuess = certain === "no";
    const place = isGuess ? "May be outside" : where ? sentence(`${where} since ${since}`) : "Not tracked";
    item.dataset.where = isGuess ? "out" : (where ?? "");
    item.querySelector("b").textContent = name;
    item.querySelector(".place").textContent = place;
    item.querySelector(".indoor").textContent = indoor ? `Stays in ${indoor}` : curfew ? `Curfew ${curfew}` : "";
    function offer(label, action) {
      const button = element("button", label);
      button.className = "plain";
      button.setAttribute("aria-label", `${label}: ${name}`);
      button.addEventListener("click", action);
      item.querySelector(".choices").append(button);
    }
    // Confirming the door's guess settles it too, so a guess gets both buttons.
    for (const choice of ["home", "out"].filter((choice) => where && (isGuess || choice !== where))) {
      offer(`Mark ${choice}`, () => this.#actions.tellOfPet(name, choice));
    }
    if (!isGuest && indoor) offer("Allow out", () => this.#actions.tellOfPet(name, "outdoor"));
    if (!isGuest && !indoor) offer("Keep indoors", () => this.#actions.keepIndoors(name));
    return item;
  }
}
