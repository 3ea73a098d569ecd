// Connects the link, the door and the view, and turns taps into commands.
"use strict";

function start() {
  let unit = memory.get("unit");
  let door = newDoor();
  const view = new View({
    set: (key, value) => perform(() => door.set(key, value).then(() => view.toast("Saved"))),
    tellOfPet: (name, what) => perform(() => door.tellOfPet(name, what)),
    keepIndoors: (name) => performFor(`Keep ${name} indoors`, (end) => door.tellOfPet(name, `indoor ${end}`)),
  });
  const past = SERVED_BY && new HistoryView();
  const link = new (SERVED_BY ? WebLink : Link)({
    async open(conversation) {
      await door.open(conversation);
      past?.follow(conversation);
    },
    notADoor: (name) => view.toast(`${name ?? "That device"} did not answer as a pet door. Choose another.`, true),
    change() {
      if (link.state !== "connected") {
        door.close();
        past?.follow(null);
      }
      if (link.state === "none" || link.state === "uninvited") door = newDoor();
      draw();
    },
  });

  function newDoor() {
    return new Door({ change: draw, alert: (text) => view.toast(text), event: () => past?.loadSoon(), silence: () => link.lose() });
  }

  function draw() {
    const shown = unit ?? door.status?.unit ?? "C";
    view.draw(link, door, shown);
    past?.showAs(shown, door.status?.unused ?? []);
  }

  async function perform(command) {
    try {
      const reply = await command();
      const warnings = reply?.all("warning") ?? [];
      if (reply) view.toast([reply.text, ...warnings].map(sentence).join("\n"), warnings.length > 0);
    } catch (error) {
      view.toast(error instanceof Refusal ? sentence(error.message) : "The door did not confirm that.", true);
    }
  }

  async function performFor(title, command) {
    const end = await askHowLong(title, Number.isFinite(door.settings["curfew.latitude"]));
    if (end !== null) await perform(() => command(end));
  }

  byId("keep-in").addEventListener("click", () => performFor("Keep everyone in", (end) => door.override("keep-in", end)));
  byId("away").addEventListener("click", () =>
    door.status.away
      ? perform(() => door.override("away", "off"))
      : performFor("The pets are away with you", (end) => door.override("away", end)),
  );
  byId("let-out").addEventListener("click", () => perform(() => door.letOut()));
  byId("edit-curfew").addEventListener("click", async () => {
    const times = await askCurfew(door.settings["curfew.window"]);
    if (times) await perform(() => door.set("curfew.window", times).then(() => view.toast("Saved")));
  });
  for (const button of byId("until").children) {
    const { verb } = button.dataset;
    button.addEventListener("click", () => performFor(`${sentence(verb)} by hand`, (end) => door.override(verb, end)));
  }
  byId("find").addEventListener("click", () =>
    link.choose().catch((error) => {
      // Closing the list is no failure, though it has the same error name as a missing adapter.
      if (!/cancel/i.test(error.message)) view.toast(`Bluetooth is not available. ${error.message}`, true);
    }),
  );
  // An icon that opens as an app of its own cannot be reached by scanning a code.
  byId("new-invitation").addEventListener("submit", (event) => {
    event.preventDefault();
    const token = event.target.address.value.trim().match(/(?:^|#)(\w+)$/)?.[1];
    if (!token) return view.toast("That is not the address of an invitation.", true);
    event.target.reset();
    location.hash = token;
  });
  byId("retry").addEventListener("click", () => link.restart());
  byId("forget").addEventListener("click", () => link.forget());
  byId("earlier").addEventListener("toggle", ({ target }) => door.followHistory(target.open));
  byId("units").addEventListener("change", ({ target }) => {
    unit = target.value;
    memory.set("unit", unit);
    draw();
  });
  for (const button of byId("modes").querySelectorAll("button")) {
    button.addEventListener("click", () => perform(() => door.setMode(button.dataset.mode)));
  }
  link.recall();
}

// A page that is opened from a file may not ask for a manifest.
if (SERVED_BY) document.head.append(Object.assign(element("link"), { rel: "manifest", href: "manifest.json" }));
if (SERVED_BY || navigator.bluetooth) start();
else {
  byId("unsupported").hidden = false;
  byId("insecure").hidden = isSecureContext;
}
