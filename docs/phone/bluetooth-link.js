// The Bluetooth link: finds the door, remembers it, keeps it connected while the page is in view.
"use strict";

const UART = "6e400001-b5a3-f393-e0a9-e50e24dcca9e";
const UART_RX = "6e400002-b5a3-f393-e0a9-e50e24dcca9e";
const UART_TX = "6e400003-b5a3-f393-e0a9-e50e24dcca9e";
// Each try of a phone that is turned away may prompt for pairing, and keeps other phones out.
const TURNED_AWAY_RETRY_MS = 30000;

/**
 * The little of Web Bluetooth that is used here. TypeScript has no types of its own for it.
 * @typedef {EventTarget & {value: DataView, startNotifications(): Promise<void>,
 *   writeValue(bytes: Uint8Array): Promise<void>, writeValueWithResponse?(bytes: Uint8Array): Promise<void>}} Characteristic
 * @typedef {{getCharacteristic(uuid: string): Promise<Characteristic>}} GattService
 * @typedef {{connect(): Promise<Gatt>, disconnect(): void, getPrimaryService(uuid: string): Promise<GattService>}} Gatt
 * @typedef {EventTarget & {id: string, name?: string, gatt: Gatt, forget?(): Promise<void>,
 *   watchAdvertisements?(options: {signal: AbortSignal}): Promise<void>}} BluetoothDevice
 * @typedef {{requestDevice(options: object): Promise<BluetoothDevice>, getDevices?(): Promise<BluetoothDevice[]>}} Radio
 */

/**
 * @typedef {object} LinkHandlers
 * @property {(conversation: AnyConversation) => Promise<void>} open Makes the first requests.
 * @property {() => void} change Follows `state`.
 * @property {(name?: string) => void} notADoor Reports that another gadget was chosen.
 */

/** Undefined in a browser without Web Bluetooth. @type {Radio} */
const radio = Reflect.get(navigator, "bluetooth");

/** Half a second at first, and at most eight. @param {number} failures */
const retryDelay = (failures) => Math.min(500 * 2 ** failures, 8000);

class NotADoor extends Error {}

class BluetoothLink {
  /** @type {LinkState} */
  state = "none";
  /** @type {BluetoothDevice | null} */
  device = null;

  #handlers;
  /** @type {Conversation | null} */
  #conversation = null;
  /** @type {AbortController | null} */
  #attempt = null;
  #failures = 0;
  #rejections = 0;
  #retryTimer = 0;

  /** @param {LinkHandlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    document.addEventListener("visibilitychange", () => this.restart());
  }

  /** Picks up the remembered door, in browsers that keep the permission. */
  async recall() {
    const devices = (await radio.getDevices?.().catch(() => [])) ?? [];
    this.#use(devices.find((device) => device.id === memory.get("door")) ?? null);
  }

  async choose() {
    this.#use(await radio.requestDevice({ filters: [{ services: [UART] }] }));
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

  /** @param {BluetoothDevice | null} device */
  #use(device) {
    this.#hangUp();
    this.device = device;
    this.restart();
  }

  async #connect() {
    const device = this.device;
    if (!device) return;
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    /** @template T @param {Promise<T>} promise */
    const step = async (promise) => {
      const result = await promise;
      if (signal.aborted) throw new Silence();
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

      const conversation = new Conversation((bytes) => (rx.writeValueWithResponse ?? rx.writeValue).call(rx, bytes));
      this.#conversation = conversation;
      tx.addEventListener("characteristicvaluechanged", () => conversation.receive(tx.value), { signal });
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

  /** All kinds of gadgets offer this UART. They are sent nothing but `help`. @param {Conversation} conversation */
  async #identify(conversation) {
    const reply = await conversation.ask("help").catch((error) => {
      throw error instanceof Silence ? new NotADoor() : error;
    });
    if (!reply.text.startsWith("petdoord")) throw new NotADoor();
  }

  /** @param {boolean} rejected */
  #retry(rejected) {
    this.#hangUp();
    this.#rejections = rejected ? this.#rejections + 1 : 0;
    // Once can be a weak signal, or the door changing its access rules.
    const turnedAway = this.#rejections >= 2;
    const delay = turnedAway ? TURNED_AWAY_RETRY_MS : retryDelay(this.#failures++);
    this.#retryTimer = setTimeout(() => this.#connect(), delay);
    this.#enter(turnedAway ? "turned-away" : "connecting");
  }

  #hangUp() {
    clearTimeout(this.#retryTimer);
    this.#attempt?.abort();
    this.#conversation?.close();
    this.device?.gatt.disconnect();
  }

  /** @param {LinkState} state */
  #enter(state) {
    this.state = state;
    this.#handlers.change();
  }
}
