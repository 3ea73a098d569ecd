// The link through petdoor-web: keeps this phone's invitation, and stays connected while the page is in view.
"use strict";

class WebLink {
  /** @type {LinkState} */
  state = "connecting";
  device = SERVED_BY;

  #handlers;
  /** @type {string | null} */
  #token = null;
  /** @type {AbortController | null} */
  #attempt = null;
  #failures = 0;
  #retryTimer = 0;

  /** @param {LinkHandlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    document.addEventListener("visibilitychange", () => this.restart());
    addEventListener("hashchange", () => this.recall());
  }

  recall() {
    this.#token = location.hash.match(/^#(\w+)$/)?.[1] ?? this.#token ?? memory.get("token");
    // The token is about to leave the address, and a reload must not lose it even if the door has yet to answer.
    if (!memory.get("token")) memory.set("token", this.#token);
    // An iPhone's home screen may share no storage with Safari, so there the token has to stay in the address.
    const isSafariOnAPhone = Reflect.get(navigator, "standalone") === false;
    history.replaceState(null, "", isSafariOnAPhone && this.#token ? `#${this.#token}` : location.pathname);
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
    this.#retryTimer = setTimeout(() => this.#connect(), retryDelay(this.#failures++));
    this.#enter("unreachable");
  }

  async #connect() {
    if (!this.#token) return;
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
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

  /** @param {LinkState} state */
  #enter(state) {
    this.state = state;
    this.#handlers.change();
  }
}
