// What the page shows until it is connected, and to a phone that the door does not know.
"use strict";

/** @param {string} id @param {string} title @param {...Child} content */
const adviceCard = (id, title, ...content) =>
  html("section", { id, class: "card advice", "data-key": id }, html("h2", {}, title), ...content);

/** @param {WebLink | BluetoothLink} link @param {Door} door */
function connectScreen(link, door) {
  const title = html("h1", {}, "Pet door");
  if (link.state === "uninvited") return [title, invitationCard()];
  if (link.state === "turned-away") {
    return [
      title,
      pairingCard(
        "The door talks only to phones that are paired with it.",
        button("Connect again", () => link.restart(), "primary"),
      ),
    ];
  }
  if (link.state === "connected" && door.glimpse) return [title, ...strangerCards(door, door.glimpse)];
  if (link instanceof BluetoothLink && link.state === "none") return [title, welcomeCard(link)];
  if (link.state !== "unreachable") {
    return [
      title,
      doorCard("unknown", "Connecting…", !SERVED_BY && html("p", {}, "Looking for the door. Is it in range?")),
    ];
  }
  const lastSeen = door.status ? ` It was last seen ${door.status.latch}.` : "";
  return [
    title,
    doorCard("unknown", "Not known", html("p", {}, `The door cannot be reached.${lastSeen}`)),
    adviceCard(
      "unreachable",
      "What to do",
      html(
        "p",
        {},
        "Check that this phone is on your home network, and that the door has power. If a pet may be outside, go and see that it can get in.",
      ),
      hint("This page keeps trying by itself."),
    ),
  ];
}

/** @param {BluetoothLink} link */
function welcomeCard(link) {
  const find = () =>
    link.choose().catch((error) => {
      // Closing the list is no failure, though it has the same error name as a missing adapter.
      if (!/cancel/i.test(error.message)) toast(`Bluetooth is not available. ${error.message}`, "bad");
    });
  const text =
    "Stand near the door with Bluetooth on, and choose it from the list. It is called PetDoor unless you have renamed it.";
  return adviceCard("welcome", "Connect to your door", html("p", {}, text), button("Find my door", find, "primary"));
}

/** An icon that opens as an app of its own cannot be reached by scanning a code, so the address can be pasted. */
function invitationCard() {
  /** @param {Event} event */
  function use(event) {
    event.preventDefault();
    const token = /** @type {HTMLInputElement} */ (byId("invitation")).value.trim().match(/(?:^|#)(\w+)$/)?.[1];
    if (token) location.hash = token;
    else toast("That is not the address of an invitation.", "bad");
  }
  const address = html("input", {
    id: "invitation",
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  return adviceCard(
    "uninvited",
    "This phone needs an invitation",
    html(
      "p",
      {},
      "It has none, or its invitation has ended. Ask an owner to choose “Invite someone” in Settings, and scan the code with this phone.",
    ),
    html(
      "form",
      { onsubmit: use },
      field("Or paste its address", address),
      html("button", { class: "primary" }, "Use it"),
    ),
    hint("The first owner gets a code at the end of the door’s set-up."),
  );
}

/** @param {string} why @param {Child} [retry] */
function pairingCard(why, retry) {
  const steps = html(
    "ol",
    {},
    html("li", {}, "On the Pi, run ", html("code", {}, "sudo petdoorctl pair"), "."),
    html("li", {}, "Keep this page open, and accept the phone’s request to pair."),
    html("li", {}, "Type the six-digit code that the Pi shows."),
  );
  return adviceCard("pairing", "Pair this phone", html("p", {}, why), steps, retry);
}

/** Until its first phone is paired, a guarded door lets anyone lock it. @param {Door} door @param {{latch: string, mode: string}} glimpse */
function strangerCards(door, { latch, mode }) {
  const askLock = () =>
    openSheet("Is everyone home?", [hint("A lock shuts out any pet that is outside, until you end it.")], {
      label: "Lock anyway",
      look: "danger",
      work: () => door.lockAsStranger(true).then(() => "The door was asked to lock."),
    });
  const endLock = () => perform(() => door.lockAsStranger(false), "The door was asked to end the lock.");
  return [
    doorCard(
      latch === "unlocked" ? "day" : latch === "jammed" ? "trouble barred" : "night barred",
      LATCH_WORDS[latch] ?? "Not known",
    ),
    mode === "locked" ? button("End lock", endLock) : button("Lock", askLock),
    pairingCard("Anyone in range can lock this door. Pair to end that, and to see your pets and change the settings."),
  ];
}

function unsupportedScreen() {
  const ways = [
    ["Android", "Open this page in Chrome."],
    ["iPhone, iPad", "Open it in a Web Bluetooth browser, such as Bluefy or WebBLE."],
    [
      "Computer",
      "Open it in Chrome or Edge. On Linux, switch on “Experimental Web Platform features” in chrome://flags.",
    ],
    ["Any phone", "Connect with a UART app, such as nRF Toolbox or Bluefruit Connect, and send “help”."],
  ];
  const insecure =
    !isSecureContext &&
    html("p", {}, "Browsers allow Bluetooth only on secure pages. Open this one at an https:// address.");
  const list = html("dl", {}, ...ways.flatMap(([device, way]) => [html("dt", {}, device), html("dd", {}, way)]));
  return [html("h1", {}, "Pet door"), adviceCard("unsupported", "This browser cannot use Bluetooth", insecure, list)];
}
