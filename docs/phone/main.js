// Joins the link, the door and the screens. This is the only file that does anything as it loads.
"use strict";

/** @type {Record<LinkState, string>} */
const LINK_WORDS = {
  none: "Not connected",
  connecting: "Connecting…",
  connected: "Connected",
  "turned-away": "Not paired",
  paused: "Paused",
  unreachable: "Cannot be reached",
  uninvited: "Not invited",
};
// Events come in bursts, so a screen waits for a pause before it loads again.
const NEWS_PAUSE_MS = 400;

/** @typedef {{name: string, icon: IconName, draw(status: Status): Child[], load?(): void}} Tab */

function start() {
  const handlers = {
    open: (/** @type {AnyConversation} */ conversation) => door.open(conversation),
    change: followLink,
    notADoor,
  };
  const link = SERVED_BY ? new WebLink(handlers) : new BluetoothLink(handlers);
  let door = newDoor();
  let activity = new Activity(draw);
  let people = new People(draw);
  let newsTimer = 0;
  /** @type {Tab[]} */
  const tabs = [
    { name: "Today", icon: "door", draw: (status) => todayScreen(door, status, draw) },
    { name: "Pets", icon: "paw", draw: (status) => petsScreen(door, status, draw) },
    { name: "Activity", icon: "chart", draw: (status) => activity.draw(door, status), load: () => activity.load(door) },
    {
      name: "Settings",
      icon: "settings",
      draw: (status) => settingsScreen(door, status, people, draw),
      load: () => people.load(door),
    },
  ];
  let tab = tabs[0];

  function newDoor() {
    return new Door({ change: draw, news: loadSoon, silence: () => link.lose() });
  }

  /** @param {string} [name] */
  function notADoor(name) {
    toast(`${name ?? "That device"} did not answer as a pet door. Choose another.`, "bad");
  }

  function followLink() {
    if (link.state === "connected") tab.load?.();
    else door.close();
    // Nothing of the house stays on a phone that has lost its access.
    if (["none", "uninvited", "turned-away"].includes(link.state)) {
      [door, activity, people, tab] = [newDoor(), new Activity(draw), new People(draw), tabs[0]];
      closeSheet();
    }
    draw();
  }

  function loadSoon() {
    clearTimeout(newsTimer);
    newsTimer = setTimeout(() => link.state === "connected" && tab.load?.(), NEWS_PAUSE_MS);
  }

  /** @param {Tab} chosen */
  function show(chosen) {
    tab = chosen;
    draw();
    scrollTo(0, 0);
    byId("screen").focus({ preventScroll: true });
    if (link.state === "connected") tab.load?.();
  }

  function draw() {
    const status = link.state === "unreachable" ? null : door.status;
    const isStale = Boolean(status) && link.state !== "connected";
    const offersAnother =
      link instanceof BluetoothLink && link.device && (!status || isStale || tab.name === "Settings");
    document.body.dataset.link = link.state;
    update(byId("door-name"), [link.device?.name]);
    update(byId("link"), [LINK_WORDS[link.state]]);
    const content = status ? tab.draw(status) : connectScreen(link, door);
    update(byId("screen"), [
      isStale && html("p", { id: "stale" }, "Not connected, so this may be out of date."),
      html("fieldset", { "data-key": status ? tab.name : "connect", disabled: isStale }, ...content),
      offersAnother && button("Use another door", () => link.forget(), "plain"),
    ]);
    byId("tabs").hidden = !status;
    update(
      byId("tabs"),
      tabs.map((each) =>
        html(
          "button",
          { "aria-current": each === tab && "page", onclick: () => show(each) },
          icon(each.icon),
          each.name,
        ),
      ),
    );
  }

  // "Tomorrow" becomes "today", and the charts move on, even when the door has no news.
  setInterval(() => {
    draw();
    if (door.web) loadSoon();
  }, MINUTE_MS);
  link.recall();
}

// A page that is opened from a file may not ask for a manifest.
if (SERVED_BY) document.head.append(html("link", { rel: "manifest", href: "manifest.json" }));
if (SERVED_BY || radio) start();
else update(byId("screen"), [html("fieldset", {}, ...unsupportedScreen())]);
