// The link through petdoor-web: the same commands as over Bluetooth, and the door's news as it happens.
"use strict";

const FIELDS_TYPE = "application/vnd.petdoor.fields+json";
const WEB_REPLY_WAIT_MS = 6000;
const HISTORY_WAIT_MS = 30000;

/** The door does not know this phone's token. */
class Uninvited extends Error {}

/** Like `Conversation`, for one attempt at being connected. */
class WebConversation {
  onNews = () => {};

  #token;
  #signal;

  constructor(token, signal) {
    this.#token = token;
    this.#signal = signal;
  }

  async ask(command) {
    const lines = JSON.parse(await this.#post(command, FIELDS_TYPE, WEB_REPLY_WAIT_MS));
    const last = lines.pop();
    if (last.key === "error") throw new Refusal(last.value);
    return new Reply(lines, last.value);
  }

  /** For a command that prints one object a line. */
  async objects(command) {
    const text = await this.#post(command, "text/plain", HISTORY_WAIT_MS);
    return text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  }

  /** Ends only when the stream does. EventSource cannot send a token. */
  async listen() {
    const reader = (await this.#fetch("api/events", { signal: this.#signal })).body.getReader();
    const decoder = new TextDecoder();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + decoder.decode(chunk.value, { stream: true })).split("\n");
      rest = lines.pop();
      for (const line of lines.filter((each) => each.startsWith("data: "))) {
        const news = JSON.parse(line.slice("data: ".length));
        this.onNews(news.alert ? "alert" : news.type, news.text);
      }
    }
  }

  async #post(body, type, patience) {
    try {
      const options = { method: "POST", body, headers: { Accept: type }, signal: AbortSignal.timeout(patience) };
      const text = await (await this.#fetch("api/command", options)).text();
      this.#signal.throwIfAborted();
      return text;
    } catch (error) {
      throw error instanceof Uninvited ? error : new Silence();
    }
  }

  async #fetch(path, options) {
    const response = await fetch(path, { ...options, headers: { ...options.headers, Authorization: `Bearer ${this.#token}` } });
    if (response.status === 401) throw new Uninvited();
    if (!response.ok && response.headers.get("Content-Type") !== FIELDS_TYPE) throw new Silence();
    return response;
  }
}

class WebLink {
  /** One of `uninvited`, `connecting`, `connected`, `unreachable` and `paused`. */
  state = "connecting";
  device = SERVED_BY;

  #handlers;
  #token = null;
  #attempt = null;
  #failures = 0;
  #retryTimer;

  constructor(handlers) {
    this.#handlers = handlers;
    document.addEventListener("visibilitychange", () => this.restart());
    addEventListener("hashchange", () => this.recall());
  }

  recall() {
    this.#token = location.hash.match(/^#(\w+)$/)?.[1] ?? this.#token ?? memory.get("token");
    // An iPhone's home screen may share no storage with Safari, so there the token has to stay in the address.
    history.replaceState(null, "", navigator.standalone === false && this.#token ? `#${this.#token}` : location.pathname);
    this.restart();
  }

  /** A hidden page lets go, and is not taken for live until it has asked again. */
  restart() {
    this.#hangUp();
    this.#failures = 0;
    if (!this.#token) return this.#enter("uninvited");
    if (document.hidden) return this.#enter("paused");
    this.#enter("connecting");
    this.#connect();
  }

  /** The door has stopped answering. */
  lose() {
    this.#hangUp();
    this.#retryTimer = setTimeout(() => this.#connect(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
    this.#enter("unreachable");
  }

  async #connect() {
    const { signal } = (this.#attempt = new AbortController());
    const conversation = new WebConversation(this.#token, signal);
    let failure;
    try {
      await this.#handlers.open(conversation);
      memory.set("token", this.#token);
      this.#failures = 0;
      this.#enter("connected");
      await conversation.listen();
    } catch (error) {
      failure = error;
    }
    if (signal.aborted) return;
    if (!(failure instanceof Uninvited)) return this.lose();
    // An old link must not cost this phone the invitation that it has.
    if (memory.get("token") && memory.get("token") !== this.#token) {
      this.#token = null;
      history.replaceState(null, "", location.pathname);
      return this.recall();
    }
    this.#hangUp();
    this.#enter("uninvited");
  }

  #hangUp() {
    clearTimeout(this.#retryTimer);
    this.#attempt?.abort();
  }

  #enter(state) {
    this.state = state;
    this.#handlers.change();
  }
}
