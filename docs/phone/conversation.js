// Commands and replies over the door's UART: frames in, whole `key:value` lines out.
"use strict";

const SMALLEST_FRAME = 20;
// A frame that is split between characters can fall up to three bytes short.
const SHORTEST_SPLIT_FRAME = SMALLEST_FRAME - 3;
const CONTINUATION_WAIT_MS = 250;
const REPLY_WAIT_MS = 4000;
// Other phones' replies are heard too, and must not keep a command waiting for ever.
const MOST_FRAMES_AWAITED = 2000;
// The door allows a burst of 40 commands, then two a second. Staying below that, the page is never refused.
const BURST = 30;
const COMMAND_INTERVAL_MS = 550;

/**
 * @typedef {object} AwaitedReply
 * @property {{key: string, value: string}[]} lines
 * @property {string} [closing]
 * @property {(reply: Reply) => void} resolve
 * @property {(error: Error) => void} reject
 */

class Conversation {
  /** Called when the door announces a change. Bluetooth does not carry the new status, so it has to be asked for. */
  onChange = () => {};

  #write;
  /** @type {{key: string, value: string} | null} */
  #line = null;
  #lineTimer = 0;
  /** @type {AwaitedReply | null} */
  #waiting = null;
  #replyTimer = 0;
  #framesAwaited = 0;
  /** @type {Record<string, string>} */
  #announced = {};
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #paidUntil = 0;
  #closed = false;

  /** @param {(bytes: Uint8Array) => Promise<void>} write */
  constructor(write) {
    this.#write = write;
  }

  /**
   * Resolves with the reply. Every subscriber hears every reply, so where the closing `ok:` is known,
   * pass it as `closing` and replies to other phones are skipped.
   * @param {string} command @param {string} [closing] @returns {Promise<Reply>}
   */
  ask(command, closing) {
    return this.#inTurn(async () => {
      const reply = new Promise((resolve, reject) => {
        this.#waiting = { lines: [], closing, resolve, reject };
      });
      this.#framesAwaited = 0;
      this.#expectMore();
      try {
        return (await Promise.all([reply, this.#send(command)]))[0];
      } finally {
        clearTimeout(this.#replyTimer);
        this.#waiting = null;
      }
    });
  }

  /** For a command that answers in JSON. @param {string} command @returns {Promise<any[]>} */
  async objects(command) {
    const reply = await this.ask(command, command.split(" ")[0]);
    return reply.all("json").map((text) => JSON.parse(text));
  }

  /** For `1` and `0`, which have no reply. @param {string} command */
  tell(command) {
    return this.#inTurn(() => this.#send(command));
  }

  /** @param {DataView} frame */
  receive(frame) {
    const text = new TextDecoder().decode(frame).replace(/\r?\n$/, "");
    const colon = text.indexOf(":");
    if (colon < 0) return;
    const key = text.slice(0, colon);
    const value = text.slice(colon + 1);
    if (key === "m" || key === "s") return this.#hearAnnouncement(key, value);
    if (this.#waiting && ++this.#framesAwaited < MOST_FRAMES_AWAITED) this.#expectMore();

    if (key !== "+") {
      this.#endLine();
      this.#line = { key, value };
    } else if (this.#line) {
      this.#line.value += value;
    }
    // Nothing marks a line's last frame, so a full one is held in case more follows.
    clearTimeout(this.#lineTimer);
    if (frame.byteLength < SHORTEST_SPLIT_FRAME) this.#endLine();
    else if (["ok", "error", "alert"].includes(this.#line?.key ?? "")) {
      this.#lineTimer = setTimeout(() => this.#endLine(), CONTINUATION_WAIT_MS);
    }
  }

  close() {
    this.#closed = true;
    this.#waiting?.reject(new Silence());
  }

  /** The door repeats these, and adds a temperature that is never still. @param {string} key @param {string} value */
  #hearAnnouncement(key, value) {
    const [state] = value.split(";");
    const isNew = this.#announced[key] !== state;
    this.#announced[key] = state;
    if (isNew) this.onChange();
  }

  #endLine() {
    const line = this.#line;
    const waiting = this.#waiting;
    this.#line = null;
    if (line?.key === "alert") return this.onChange();
    if (!line || !waiting) return;

    if (line.key === "error") waiting.reject(new Refusal(line.value));
    else if (line.key !== "ok") waiting.lines.push(line);
    else if (!waiting.closing || line.value === waiting.closing) waiting.resolve(new Reply(waiting.lines, line.value));
    else waiting.lines = [];
  }

  #expectMore() {
    clearTimeout(this.#replyTimer);
    this.#replyTimer = setTimeout(() => this.#waiting?.reject(new Silence()), REPLY_WAIT_MS);
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const result = this.#queue.then(async () => {
      const now = performance.now();
      this.#paidUntil = Math.max(this.#paidUntil, now) + COMMAND_INTERVAL_MS;
      const delay = this.#paidUntil - now - BURST * COMMAND_INTERVAL_MS;
      if (delay > 0) await new Promise((resolve) => setTimeout(resolve, delay));
      if (this.#closed) throw new Silence();
      return work();
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** @param {string} command */
  async #send(command) {
    // A page cannot learn the link's MTU.
    const bytes = new TextEncoder().encode(`${command}\n`);
    for (let start = 0; start < bytes.length; start += SMALLEST_FRAME) {
      await this.#write(bytes.slice(start, start + SMALLEST_FRAME));
    }
  }
}
