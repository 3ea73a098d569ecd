// The Bluetooth link: finds the door, remembers it, keeps it connected while the page is in view.
"use strict";

const UART = "6e400001-b5a3-f393-e0a9-e50e24dcca9e";
const UART_RX = "6e400002-b5a3-f393-e0a9-e50e24dcca9e";
const UART_TX = "6e400003-b5a3-f393-e0a9-e50e24dcca9e";
const RETRY_MS = [500, 1000, 2000, 4000, 8000];
// Each try of a phone that is turned away may prompt for pairing, and keeps other phones out.
const TURNED_AWAY_RETRY_MS = 30000;

/** Storage can be switched off; the page then merely forgets. */
const memory = {
  get(key) {
    try {
      return localStorage.getItem(`petdoor.${key}`);
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(`petdoor.${key}`);
      else localStorage.setItem(`petdoor.${key}`, value);
    } catch {}
  },
};

class NotADoor extends Error {}

class Link {
  /** One of `none`, `connecting`, `connected`, `turned-away` and `paused`. */
  state = "none";
  device = null;

  #handlers;
  #conversation = null;
  #attempt = null;
  #failures = 0;
  #rejections = 0;
  #retryTimer;

  /** `open(conversation)` makes the first requests, `change()` follows `state`, `notADoor(name)` reports a wrong choice. */
  constructor(handlers) {
    this.#handlers = handlers;
    document.addEventListener("visibilitychange", () => this.restart());
  }

  /** Picks up the remembered door, in browsers that keep the permission. */
  async recall() {
    const devices = (await navigator.bluetooth.getDevices?.().catch(() => [])) ?? [];
    this.#use(devices.find((device) => device.id === memory.get("door")) ?? null);
  }

  async choose() {
    this.#use(await navigator.bluetooth.requestDevice({ filters: [{ services: [UART] }] }));
  }

  forget() {
    const device = this.device;
    memory.set("door", null);
    this.#use(null);
    device?.forget?.().catch(() => {});
  }

  /** Connects afresh. A Pi may take only one connection, so a hidden page lets go instead. */
  restart() {
    this.#hangUp();
    this.#failures = this.#rejections = 0;
    if (!this.device) return this.#enter("none");
    if (document.hidden) return this.#enter("paused");
    this.#enter("connecting");
    this.#connect();
  }

  /** The door has stopped answering. */
  lose() {
    this.restart();
  }

  #use(device) {
    this.#hangUp();
    this.device = device;
    this.restart();
  }

  async #connect() {
    const device = this.device;
    const { signal } = (this.#attempt = new AbortController());
    const step = async (promise) => {
      const result = await promise;
      signal.throwIfAborted();
      return result;
    };
    let reachedUart = false;
    const lost = () => this.#retry(reachedUart && this.state !== "connected");
    try {
      // Chrome connects to a remembered device only once it has heard it again.
      device.watchAdvertisements?.({ signal }).catch(() => {});
      const server = await step(device.gatt.connect());
      device.addEventListener("gattserverdisconnected", lost, { signal });
      const service = await step(server.getPrimaryService(UART));
      const rx = await step(service.getCharacteristic(UART_RX));
      const tx = await step(service.getCharacteristic(UART_TX));
      reachedUart = true;

      const write = (bytes) => (rx.writeValueWithResponse ?? rx.writeValue).call(rx, bytes);
      const conversation = (this.#conversation = new Conversation(write));
      tx.addEventListener("characteristicvaluechanged", (event) => conversation.receive(event.target.value), { signal });
      await step(tx.startNotifications());
      if (memory.get("door") !== device.id) await step(this.#identify(conversation));
      memory.set("door", device.id);
      await step(this.#handlers.open(conversation));
      this.#failures = this.#rejections = 0;
      this.#enter("connected");
    } catch (error) {
      if (signal.aborted) {
        // Not every browser cancels a connection that is still being made.
        if (this.device !== device || document.hidden) device.gatt.disconnect();
      } else if (error instanceof NotADoor) {
        this.forget();
        this.#handlers.notADoor(device.name);
      } else lost();
    }
  }

  /** All kinds of gadgets offer this UART. They are sent nothing but `help`. */
  async #identify(conversation) {
    const reply = await conversation.ask("help").catch((error) => {
      throw error instanceof Silence ? new NotADoor() : error;
    });
    if (!reply.text.startsWith("petdoord")) throw new NotADoor();
  }

  #retry(rejected) {
    this.#hangUp();
    this.#rejections = rejected ? this.#rejections + 1 : 0;
    // Once can be a weak signal, or the door changing its access rules.
    const turnedAway = this.#rejections >= 2;
    const delay = turnedAway ? TURNED_AWAY_RETRY_MS : (RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
    this.#retryTimer = setTimeout(() => this.#connect(), delay);
    this.#enter(turnedAway ? "turned-away" : "connecting");
  }

  #hangUp() {
    clearTimeout(this.#retryTimer);
    this.#attempt?.abort();
    this.#conversation?.close();
    this.device?.gatt.disconnect();
  }

  #enter(state) {
    this.state = state;
    this.#handlers.change();
  }
}
