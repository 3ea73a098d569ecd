// Commands through petdoor-web, and the door's news as it happens. One of these lasts for one connection.
"use strict";

const FIELDS_TYPE = "application/vnd.petdoor.fields+json";
const WEB_REPLY_WAIT_MS = 10000;
// A week of history, or a test alert, can take this long.
const SLOW_REPLY_WAIT_MS = 40000;
// The server sends at least a comment every four seconds, so a longer silence means that the network has gone.
const STREAM_SILENCE_MS = 12000;

/** The door does not know this phone's token. */
class Uninvited extends Error {}

class WebConversation {
  /** @type {(status: Status) => void} */
  onStatus = () => {};
  onEvent = () => {};

  #token;
  #signal;

  /** @param {string} token @param {AbortSignal} signal Ends the conversation. */
  constructor(token, signal) {
    this.#token = token;
    this.#signal = signal;
  }

  /** Answers with the same keys and values as Bluetooth does. @param {string} command */
  async ask(command) {
    const lines = JSON.parse((await this.#post("api/command", command, FIELDS_TYPE)).text);
    const last = lines.pop();
    if (last.key === "error") throw new Refusal(last.value);
    return new Reply(lines, last.value);
  }

  /** What the command prints. @param {string} command */
  async text(command) {
    const { ok, text } = await this.#post("api/command", command, "text/plain");
    if (!ok) throw new Refusal(text.trim());
    return text;
  }

  /** For a command that prints one object a line. @param {string} command @returns {Promise<any[]>} */
  async objects(command) {
    return (await this.text(command))
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  /** The rows of a QR code, with `1` for a dark square. Empty if the text is too long. @param {string} text */
  async qrCode(text) {
    const answer = await this.#post("api/qr", text, "text/plain");
    return answer.ok ? answer.text.trim().split("\n") : [];
  }

  /** Ends only when the stream does. EventSource cannot send a token. */
  listen() {
    return this.#request("api/events", {}, STREAM_SILENCE_MS, async (response, waitAgain) => {
      if (!response.ok || !response.body) return;
      const reader = response.body.getReader();
      const decoder = new TextDecoder();
      let rest = "";
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        waitAgain();
        const lines = (rest + decoder.decode(chunk.value, { stream: true })).split("\n");
        rest = lines.pop() ?? "";
        for (const line of lines.filter((each) => each.startsWith("data: "))) {
          const news = JSON.parse(line.slice("data: ".length));
          if (news.type === "status") this.onStatus(news);
          else this.onEvent();
        }
      }
    });
  }

  /** @param {string} path @param {string} body @param {string} type */
  #post(path, body, type) {
    const patience = /^(history|stats|alerts)/.test(body) ? SLOW_REPLY_WAIT_MS : WEB_REPLY_WAIT_MS;
    return this.#request(path, { method: "POST", body, headers: { Accept: type } }, patience, async (response) => {
      const isAnswer = type === FIELDS_TYPE ? response.headers.get("Content-Type") === type : response.status < 429;
      if (!isAnswer) throw new Silence();
      return { ok: response.ok, text: await response.text() };
    });
  }

  /**
   * Gives up after `patience` milliseconds. `AbortSignal.timeout` would do that, but Safari 15 lacks it.
   * @template T
   * @param {string} path @param {RequestInit} options @param {number} patience
   * @param {(response: Response, waitAgain: () => void) => Promise<T>} read
   */
  async #request(path, options, patience, read) {
    if (this.#signal.aborted) throw new Silence();
    const request = new AbortController();
    const giveUp = () => request.abort();
    let timer = 0;
    const waitAgain = () => {
      clearTimeout(timer);
      timer = setTimeout(giveUp, patience);
    };
    waitAgain();
    this.#signal.addEventListener("abort", giveUp);
    try {
      const headers = { ...options.headers, Authorization: `Bearer ${this.#token}` };
      const response = await fetch(path, { ...options, headers, signal: request.signal });
      if (response.status === 401) throw new Uninvited();
      return await read(response, waitAgain);
    } catch (error) {
      throw error instanceof Uninvited ? error : new Silence();
    } finally {
      clearTimeout(timer);
      this.#signal.removeEventListener("abort", giveUp);
    }
  }
}
